// Screenshot draws a real frame of the explorer as a PNG, for the README.
// Run it at the top of the repository; it takes the explorer's own arguments:
//
//	go run ./internal/screenshot [DATA] [FLAGS] [-o FILE] [--columns N] [--lines N]
package main

import (
	"bytes"
	"context"
	"image/png"
	"io"
	"io/fs"
	"log"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/vt"
	"github.com/muesli/termenv"
	"github.com/spf13/pflag"

	"regpath/model"
	"regpath/tui"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("screenshot: ")
	s := model.Settings{Auto: model.AutoIfOpen}
	groups := s.Flags()
	for _, group := range []*pflag.FlagSet{groups.Columns, groups.Fitting, groups.Display} {
		pflag.CommandLine.AddFlagSet(group)
	}
	name := pflag.StringP("output", "o", "docs/screen.png", "the `FILE` to write")
	columns, lines := pflag.Int("columns", 120, "the terminal's width"), pflag.Int("lines", 36, "the terminal's height")
	pflag.Parse()
	s.Data = pflag.Arg(0)
	if err := shoot(*name, s, *columns, *lines); err != nil {
		log.Fatal(err)
	}
}

func shoot(name string, s model.Settings, columns, lines int) error {
	frame, err := frameOf(s, columns, lines)
	if err != nil {
		return err
	}
	screen := vt.NewEmulator(columns, lines)
	if _, err := screen.WriteString(strings.ReplaceAll(frame, "\n", "\r\n")); err != nil {
		return err
	}
	picture, err := paint(screen, s.Theme != model.Light)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, picture); err != nil {
		return err
	}
	return os.WriteFile(name, out.Bytes(), 0o666)
}

// anyFile opens files by any path, which [os.DirFS] would not.
type anyFile struct{}

func (anyFile) Open(name string) (fs.File, error) { return os.Open(name) }

// frameOf returns what the explorer shows in full colour once its work is done.
func frameOf(s model.Settings, columns, lines int) (string, error) {
	ctx, world := context.Background(), model.World{Files: anyFile{}}
	data, err := model.Load(ctx, world, s)
	if err != nil {
		return "", err
	}
	e := model.Explore(ctx, world, data, s)
	if err := tui.Finish(e, nil); err != nil {
		return "", err
	}
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.TrueColor)
	explorer := tui.New(e, tui.Terminal{Renderer: renderer, Dark: true})
	explorer.Update(tea.WindowSizeMsg{Width: columns, Height: lines})
	return explorer.View(), nil
}
