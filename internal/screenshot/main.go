// Screenshot draws real frames of the explorer: one as a PNG, or a run of keys as an animated GIF.
// Run it at the top of the repository; it takes the explorer's own arguments:
//
//	go run ./internal/screenshot [DATA] [FLAGS] [-o FILE] [--columns N] [--lines N]
//	    [--colours full|256|16|none] [--lesson NAME] [--step N] [--keys KEY[:TIMES],…]
//
// These redraw the manual's pictures:
//
//	go run ./internal/screenshot demo --kernel 'matern(1.5)' --columns 100 --lines 28 -o docs/dial.gif \
//	    --keys rest:10,left:56,rest:8,right:94,rest:8,left:38
//	go run ./internal/screenshot peaks --width 0.1 --select evidence --columns 120 --lines 32 -o docs/deconvolution.gif \
//	    --keys rest:12,right:40,rest:8,left:40,rest:10,left:22,rest:8,right:22
//	go run ./internal/screenshot friedman --columns 160 --lines 44 -o docs/effects.png
//	go run ./internal/screenshot friedman --penalty lasso --view path --columns 160 --lines 44 -o docs/lasso.png
//	go run ./internal/screenshot datasets/data/engel.csv --columns 100 --lines 28 -o docs/walkthrough-explorer.png
//
// The walkthrough's own export commands redraw docs/walkthrough-figure.png and docs/walkthrough-forecast.png.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"regpath/model"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("screenshot: ")
	s := scene{settings: model.Settings{Auto: model.AutoIfOpen}}
	groups := s.settings.Flags()
	for _, group := range []*pflag.FlagSet{groups.Columns, groups.Fitting, groups.Display} {
		pflag.CommandLine.AddFlagSet(group)
	}
	name := pflag.StringP("output", "o", "screen.png", "the `FILE` to write: a PNG of the last frame, or a GIF of them all")
	pflag.IntVar(&s.columns, "columns", 120, "the terminal's width")
	pflag.IntVar(&s.lines, "lines", 36, "the terminal's height")
	pflag.StringVar(&s.colours, "colours", "full", "the terminal's colours: full, 256, 16 or none")
	pflag.StringVar(&s.lesson, "lesson", "", "show a step of the built-in lesson `NAME`, in place of DATA and its flags")
	pflag.IntVar(&s.step, "step", 0, "the lesson's step, counted from 1")
	pflag.StringSliceVar(&s.keys, "keys", nil, "`KEYS` to press, such as left:20,rest:5,p; rest presses none")
	pflag.Parse()
	s.settings.Data = pflag.Arg(0)
	content, err := shoot(s, filepath.Ext(*name))
	if err == nil {
		err = os.WriteFile(*name, content, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// shoot returns the content of a file of the kind that an extension names.
func shoot(s scene, extension string) ([]byte, error) {
	if extension != ".png" && extension != ".gif" {
		return nil, fmt.Errorf("the output must end in .png or .gif, not %q", extension)
	}
	frames, err := s.frames()
	brush, unready := newBrush(s.columns, s.lines, s.settings.Theme != model.Light)
	if err := cmp.Or(err, unready); err != nil {
		return nil, err
	}
	if extension == ".png" {
		frames = frames[len(frames)-1:]
	}
	pictures := make([]*image.RGBA, len(frames))
	for i, frame := range frames {
		if pictures[i], err = brush.paint(frame); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	if extension == ".gif" {
		err = animate(&out, pictures)
	} else {
		err = png.Encode(&out, pictures[0])
	}
	return out.Bytes(), err
}
