// Screenshot draws real frames of the explorer: one as a PNG, or a run of keys as an animated GIF.
// Run it at the top of the repository; it takes the explorer's own arguments:
//
//	go run ./internal/screenshot [DATA] [FLAGS] [-o FILE] [--columns N] [--lines N]
//	    [--colours full|256|16|none] [--lesson NAME] [--step N] [--keys KEY[:TIMES],…]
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
