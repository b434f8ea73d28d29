package chart

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

func inColour(width, height int) screen.Canvas {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.TrueColor)
	return screen.New(screen.NewTheme(renderer), width, height)
}

// inks draws a chart, and counts the cells of each style under its heading.
func inks(chart figure.Chart) map[screen.Style]int {
	c, counts := inColour(64, 14), map[screen.Style]int{}
	new(Renderer).Page(c, figure.Page{Main: []figure.Panel{chart}})
	for i := c.W; i < c.W*c.H; i++ {
		_, style := c.At(i%c.W, i/c.W)
		counts[style]++
	}
	return counts
}

func unitChart(layers ...figure.Layer) figure.Chart {
	return figure.Chart{X: figure.Axis{Max: 1}, Y: figure.Axis{Max: 1}, Layers: layers}
}

func level(role figure.Role, y float64) figure.Line {
	return figure.Line{Key: figure.Key{Label: "line", Role: role}, X: []float64{0, 1}, Y: []float64{y, y}}
}

func TestALineUnderAnotherShowsThrough(t *testing.T) {
	counts := inks(unitChart(level(figure.Truth, 0.5), level(figure.Fit, 0.5)))
	if under, over := counts[screen.In(figure.Truth)], counts[screen.In(figure.Fit)]; under < 10 || over < 2*under {
		t.Errorf("%d cells show the lower line, and %d the upper", under, over)
	}
}

func TestEveryPointShowsOverACurve(t *testing.T) {
	shown := func(counts map[screen.Style]int) (n int) {
		for style, count := range counts {
			if style.Fore == screen.Of(figure.Data) {
				n += count
			}
		}
		return n
	}
	for _, n := range []int{60, 300} { // as bullets, and as dots
		points := figure.Points{Key: figure.Key{Role: figure.Data}}
		for i := range n { // a third of them on the line
			points.X, points.Y = append(points.X, float64(i)/float64(n)), append(points.Y, 0.3+0.2*float64(i%3))
		}
		with := inks(unitChart(points, level(figure.Fit, 0.5)))
		if got, want := shown(with), shown(inks(unitChart(points))); got != want {
			t.Errorf("a line leaves %d of the %d cells of %d points", got, want, n)
		}
		if line := with[screen.In(figure.Fit)] + shown(with) - with[screen.In(figure.Data)]; line < 35 {
			t.Errorf("among %d points, the line shows in only %d cells", n, line)
		}
	}
}

func TestTheLegendSaysWhereAHiddenLineIs(t *testing.T) {
	truth := level(figure.Truth, 0.5)
	truth.Label, truth.Behind, truth.X = "truth", true, []float64{0, 0.49, 0.5, 0.51, 1}
	truth.Y = slices.Repeat([]float64{0.5}, 5)
	for spike, along := range map[float64]bool{0.5: true, 0.9: false} {
		fit := level(figure.Fit, 0.5)
		fit.X, fit.Y = truth.X, []float64{0.5, 0.5, spike, 0.5, 0.5}
		c := inColour(64, 14)
		new(Renderer).Page(c, figure.Page{Main: []figure.Panel{unitChart(truth, fit)}})
		if strings.Contains(c.String(), "truth ≈ line") != along {
			t.Errorf("with a spike to %g:\n%s", spike, c)
		}
	}
}

func TestALineBehindAnotherLeavesNoFlecks(t *testing.T) {
	truth := level(figure.Truth, 0.5)
	truth.Behind, truth.X, truth.Y = true, []float64{0, 0.49, 0.5, 0.51, 1}, []float64{0.5, 0.5, 0.6, 0.5, 0.5}
	if n := inks(unitChart(truth, level(figure.Fit, 0.5)))[screen.In(figure.Truth)]; n > 0 {
		t.Errorf("it breaks through in %d cells", n)
	}
	truth.Y = []float64{0.5, 0.5, 0.6, 0.8, 0.8}
	if n := inks(unitChart(truth, level(figure.Fit, 0.5)))[screen.In(figure.Truth)]; n < 25 {
		t.Errorf("where the two part, it has only %d cells", n)
	}
}

func TestAMarkOnAHeatMapLooksAsInTheLegend(t *testing.T) {
	heat := figure.Heat{Field: figure.Field{Columns: 2, Values: []float64{0, 1, 1, 0}}, High: 1}
	if inks(unitChart(heat, figure.Mark{Key: figure.Key{Role: figure.Score}, X: 0.5, Y: 0.5, Glyph: '▲'}))[screen.Strong(figure.Score)] != 1 {
		t.Error("the mark has lost its colour")
	}
}

func TestLanesShareNoLine(t *testing.T) {
	chart := figure.Chart{X: figure.Axis{Max: 1}, Y: figure.Axis{Min: -0.5, Max: 2.5, Names: []string{"a", "b", "c"}, Lanes: true}}
	roles := []figure.Role{figure.Fit, figure.Truth, figure.Score}
	for i, role := range roles {
		chart.Layers = append(chart.Layers, figure.Line{Key: figure.Key{Role: role}, X: []float64{0, 1}, Y: []float64{float64(i) - 0.49, float64(i) + 0.49}})
	}
	for height := 6; height < 20; height++ {
		c := inColour(40, height)
		new(Renderer).Page(c, figure.Page{Main: []figure.Panel{chart}})
		for y := 1; y < height-2; y++ {
			seen := map[screen.Ink]bool{}
			for x := range c.W {
				if _, style := c.At(x, y); slices.Contains(roles, figure.Role(style.Fore)) {
					seen[style.Fore] = true
				}
			}
			if len(seen) != 1 {
				t.Errorf("line %d of %d holds %d lanes", y, height, len(seen))
			}
		}
	}
}

func TestWithoutColourEachLineHasItsOwnStroke(t *testing.T) {
	heading := draw(new(Renderer), 64, 14, unitChart(level(figure.Fit, 0.2), level(figure.Truth, 0.4), level(figure.Score, 0.6), level(figure.Pinned, 0.8)))[0]
	for _, sample := range []string{"⠶⠶ line", " ⠒⠒ line", "⠒ ⠒ line", "⠂⠂⠂ line"} {
		if strings.Count(heading, sample) != 1 {
			t.Errorf("%q is not once in %q", sample, heading)
		}
	}
}

func TestProseSharesAColumnOnlyWhereItFits(t *testing.T) {
	words := figure.Prose{Paragraphs: []figure.Cell{{Text: strings.Repeat("word ", 30)}}}
	panels := []figure.Panel{words, words, unitChart()}
	if tall, low := inOneColumn(inColour(158, 14), panels), inOneColumn(inColour(158, 5), panels); len(tall) != 2 || len(low) != 3 {
		t.Errorf("%d panels in a tall strip, and %d in a low one", len(tall), len(low))
	}
}
