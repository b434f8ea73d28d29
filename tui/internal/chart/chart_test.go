package chart

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// draw returns a chart's lines, without colour.
func draw(r *Renderer, width, height int, chart figure.Chart) []string {
	c := screen.New(screen.NewTheme(lipgloss.NewRenderer(io.Discard)), width, height)
	r.Page(c, figure.Page{Main: []figure.Panel{chart}})
	return strings.Split(c.String(), "\n")
}

func TestAPointLiesAtItsTicks(t *testing.T) {
	for height := 8; height < 40; height++ {
		lines := draw(new(Renderer), 50, height, figure.Chart{
			X: figure.Span(-3, 13, 0), Y: figure.Span(-14, 17, 0),
			Layers: []figure.Layer{figure.Points{X: []float64{0}, Y: []float64{0}}},
		})
		found := false
		for _, line := range lines {
			if before, _, ok := strings.Cut(line, "•"); ok {
				found = strings.Contains(before, " 0┤") && []rune(lines[height-1])[len([]rune(before))] == '0'
			}
		}
		if !found {
			t.Fatalf("the origin is misplaced:\n%s", strings.Join(lines, "\n"))
		}
	}
}

func TestBarsAreEvenAndToScale(t *testing.T) {
	lines := draw(new(Renderer), 14, 5, figure.Chart{
		X: figure.Axis{Min: 0.5, Max: 4.5, Scale: figure.Ordinal}, Y: figure.Axis{Max: 1},
		Layers: []figure.Layer{figure.Bars{First: 1, Step: 1, Heights: []float64{1, 0.75, math.NaN(), 0.125}}},
	})
	if lines[1] != "1┤▄▄ ▂▂" || lines[2] != "0┤▀▀ ▀▀    ──" {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func TestAScatterIsCountedOnce(t *testing.T) {
	points := figure.Points{X: []float64{0.1, 0.9}, Y: []float64{0.1, 0.9}}
	chart := figure.Chart{X: figure.Axis{Max: 1}, Y: figure.Axis{Max: 1}, Layers: []figure.Layer{points}}
	var r Renderer
	first := strings.Join(draw(&r, 40, 12, chart), "\n")
	points.Y[1] = 0.1 // which a view never does, so it shows whether the points are read again
	if strings.Join(draw(&r, 40, 12, chart), "\n") != first {
		t.Error("the points were read again")
	}
	if strings.Join(draw(new(Renderer), 40, 12, chart), "\n") == first {
		t.Error("the change does not show even when they are")
	}
}
