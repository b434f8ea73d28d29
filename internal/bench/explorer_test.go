package bench

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui"
)

// begin starts an exploration of a file.
func begin(ctx context.Context, b *testing.B, file string, s model.Settings) *model.Exploration {
	b.Helper()
	world := model.World{Files: os.DirFS(filepath.Dir(file)), Cache: model.NewCache(1 << 30)}
	s.Data = filepath.Base(file)
	data, err := model.Load(ctx, world, s)
	if err != nil {
		b.Fatal(err)
	}
	return model.Explore(ctx, world, data, s)
}

// A seat is an explorer of 120×40 cells in full colour.
type seat struct {
	*tui.Explorer
	exploration *model.Exploration
}

// in returns the seat with a view's picture finished.
func (x seat) in(b *testing.B, v model.View) seat {
	b.Helper()
	s := x.exploration.Settings()
	s.View = v
	x.exploration.Set(s)
	if err := x.exploration.Wait(nil); err != nil {
		b.Fatal(err)
	}
	x.View()
	return x
}

func open(b *testing.B, file string, s model.Settings) seat {
	b.Helper()
	return seatAt(begin(b.Context(), b, file, s)).in(b, model.FitView)
}

// firstFrame returns the time from opening a file with no flags but the response to the first frame of a view that has a fit.
func firstFrame(b *testing.B, file string, v model.View) time.Duration {
	b.Helper()
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	start, s := time.Now(), model.Settings{}
	s.Y, s.View = "y", v
	e, done := begin(ctx, b, file, s), make(chan *model.Job)
	for e.State() == nil {
		for _, job := range e.Jobs() {
			running.Go(func() {
				job.Run()
				select {
				case done <- job:
				case <-ctx.Done():
				}
			})
		}
		if err := e.Finish(<-done); err != nil {
			b.Fatal(err)
		}
	}
	seatAt(e).View()
	return time.Since(start)
}

func seatAt(e *model.Exploration) seat {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.TrueColor)
	x := tui.New(e, tui.Terminal{Renderer: renderer, Dark: true})
	x.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	return seat{x, e}
}

// sweep presses the γ keys there and back, and returns the mean time from a key to its frame.
func (x seat) sweep(b *testing.B) time.Duration {
	b.Helper()
	const presses, turn = 200, 10
	runtime.GC()
	frames := map[string]bool{}
	elapsed := timed(func() {
		for i := range presses {
			x.Update(tea.KeyMsg{Type: []tea.KeyType{tea.KeyRight, tea.KeyLeft}[i/turn%2]})
			frames[x.View()] = true
		}
	})
	if len(frames) < turn {
		b.Fatalf("the keys gave only %d different frames", len(frames))
	}
	return elapsed / presses
}

// BenchmarkKey sets a γ key against one refit in scikit-learn.
func BenchmarkKey(b *testing.B) {
	for _, w := range []struct {
		inputs int
		width  float64
	}{{1, 0.3}, {8, 4}} {
		b.Run(fmt.Sprint("2000x", w.inputs), func(b *testing.B) {
			file := writeTable(b, 2000, w.inputs)
			x := open(b, file, model.Settings{Width: model.Fixed(w.width)})
			var r race
			for b.Loop() {
				refit, _ := peer(b, "refit", file, fmt.Sprint(w.width))
				r.ours, r.theirs = append(r.ours, x.sweep(b)), append(r.theirs, refit)
			}
			r.report(b, "key", "refit")
		})
	}
}

// BenchmarkKeyOnASurface sets a γ key at a million rows of two inputs against one at 200.
func BenchmarkKeyOnASurface(b *testing.B) {
	s := model.Settings{Width: model.Fixed(2)}
	few, many := open(b, writeTable(b, 200, 2), s), open(b, writeTable(b, 1_000_000, 2), s)
	var r race
	for b.Loop() {
		r.ours, r.theirs = append(r.ours, few.sweep(b)), append(r.theirs, many.sweep(b))
	}
	r.report(b, "200-rows", "million-rows")
}

// BenchmarkKeyInEachView sets a γ key in each view against one in the fit view,
// and the same key at a million rows against that at 200.
func BenchmarkKeyInEachView(b *testing.B) {
	s := model.Settings{Width: model.Fixed(0.3)}
	few, many := open(b, writeTable(b, 200, 1), s), open(b, writeTable(b, 1_000_000, 1), s)
	for v := range model.DataView {
		b.Run(v.String(), func(b *testing.B) {
			var fit, here, atScale []time.Duration
			for b.Loop() {
				fit = append(fit, few.in(b, model.FitView).sweep(b))
				here, atScale = append(here, few.in(b, v).sweep(b)), append(atScale, many.in(b, v).sweep(b))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*median(here), "key-ms")
			b.ReportMetric(median(here)/median(fit), "of-fit")
			b.ReportMetric(median(atScale)/median(here), "million-of-200")
		})
	}
}

// BenchmarkPreview sets the time to the first fit against that to the finished one, reading included.
// It uses the file that DATA names, if that is set.
func BenchmarkPreview(b *testing.B) {
	file := os.Getenv("DATA")
	if file == "" {
		file = writeTable(b, 20_000, 8)
	}
	for name, width := range map[string]model.Dial{"width-given": model.Fixed(3), "width-searched": model.Searched()} {
		b.Run(name, func(b *testing.B) {
			var r race
			for b.Loop() {
				start := time.Now()
				e := begin(b.Context(), b, file, model.Settings{Width: width})
				for e.State() == nil {
					job := e.Jobs()[0]
					job.Run()
					if err := e.Finish(job); err != nil {
						b.Fatal(err)
					}
				}
				r.ours = append(r.ours, time.Since(start))
				if err := e.Wait(nil); err != nil {
					b.Fatal(err)
				}
				r.theirs = append(r.theirs, time.Since(start))
			}
			r.report(b, "first", "finished")
		})
	}
}

// BenchmarkRead sets reading a clean million-row file against pandas.
func BenchmarkRead(b *testing.B) {
	file := writeTable(b, 1_000_000, 1)
	world := model.World{Files: os.DirFS(filepath.Dir(file))}
	var r race
	for b.Loop() {
		theirs, _ := peer(b, "read", file)
		r.theirs = append(r.theirs, theirs)
		r.ours = append(r.ours, timed(func() {
			if _, err := model.Open(b.Context(), world, model.Settings{Data: filepath.Base(file)}); err != nil {
				b.Fatal(err)
			}
		}))
	}
	r.report(b, "regpath", "pandas")
}
