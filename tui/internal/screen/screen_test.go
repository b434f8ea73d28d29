package screen

import (
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"regpath/tui/internal/figure"
)

func blank(profile termenv.Profile, width, height int) Canvas {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	return New(NewTheme(renderer), width, height)
}

func TestDrawingStaysInItsPart(t *testing.T) {
	c := blank(termenv.Ascii, 8, 3)
	c.Fill('.', Style{})
	part := c.Part(2, 1, 4, 9)
	part.Text(0, 0, "overlong", Style{})
	part.Set(-1, 1, '#', Style{})
	part.Set(4, 1, '#', Style{})
	part.TextRight(4, 1, "r", Style{})
	if got, want := c.String(), "........\n..ove…..\n.....r.."; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestCuttingAWideCharacterBlanksIt(t *testing.T) {
	c := blank(termenv.Ascii, 8, 1)
	c.Text(0, 0, "温度計e\u0301", Style{})
	c.Set(1, 0, 'a', Style{})
	c.Set(4, 0, 'b', Style{})
	if got := c.String(); got != " a度b e\u0301" {
		t.Errorf("got %q", got)
	}
}

func TestASCIISpellsSymbolsOut(t *testing.T) {
	c := blank(termenv.Ascii, 30, 1)
	c.ASCII = true
	c.Text(0, 0, "γ ≤ R² · Côte 温", Style{})
	if got := c.String(); got != "gamma <= R2 - Cote ?" {
		t.Errorf("got %q", got)
	}
}

func TestARunOfOneColourIsOneCode(t *testing.T) {
	c := blank(termenv.ANSI256, 20, 1)
	c.Text(0, 0, "ab", In(figure.Fit))
	c.Text(5, 0, "cd", In(figure.Fit))
	if got := c.String(); strings.Count(got, "\x1b[") != 2 || !strings.Contains(got, "ab   cd") {
		t.Errorf("got %q", got)
	}
}

func TestWordsAreNeverFaint(t *testing.T) {
	c := blank(termenv.TrueColor, 9, 1)
	c.Text(0, 0, "hint", In(figure.Faint))
	if _, style := c.At(0, 0); style != In(figure.Muted) {
		t.Errorf("the style is %v", style)
	}
}
