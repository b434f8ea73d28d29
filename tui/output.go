package tui

import (
	"io"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/datasets"
	"regpath/model/saved"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// A Writer lets an explorer's user take results away.
type Writer interface {
	// Check reports whether a file exists. It refuses one that must not be
	// written, such as any of the inputs, which are named as DATA is on the command line.
	Check(name string, inputs ...string) (exists bool, err error)
	// Write gives a file its content whole, or leaves it as it was.
	Write(name string, content []byte) error
}

func (x *Explorer) exportView(s view.State) {
	x.askName("export to", suggestion(s, "-"+s.Settings.View.String()+".svg"), ".svg, .png or .pdf", func(name string) {
		format, err := FormatOf(name)
		if err != nil {
			x.warn(err.Error())
			return
		}
		now, _ := view.StateOf(x.exploration)
		x.write(&writing{name: name, done: "exported " + name, make: imageOf(now, format, Figure{})})
	})
}

func (x *Explorer) saveModel(s view.State) {
	x.askName("save the model to", suggestion(s, "-model.json"), "a file for regpath predict", func(name string) {
		fitted, ok := x.exploration.Fitter()
		if !ok {
			x.warn("the fit is not finished; save it when it is")
			return
		}
		ctx := x.exploration.Context()
		x.write(&writing{name: name, done: "saved " + name, make: func(w io.Writer) ([]datasets.Note, error) {
			f, err := fitted()
			if err != nil {
				return nil, err
			}
			return saved.Write(ctx, w, f)
		}})
	})
}

// suggestion returns a file name made from the data's.
func suggestion(s view.State, ending string) string {
	name := s.Data.Source.Name
	if cut := strings.IndexAny(name, ".("); cut > 0 {
		name = name[:cut]
	}
	return name + ending
}

func (x *Explorer) askName(label, suggested, hint string, use func(name string)) {
	p := &prompt{field: newField(), label: label + " ", hint: hint, use: use}
	p.SetValue(suggested)
	x.overlay = p
}

// write starts a job, after asking if that would replace a file.
func (x *Explorer) write(job *writing) {
	start := func() { x.startWriting(job) }
	switch exists, err := x.painter.terminal.Writer.Check(job.name, x.home.Data, x.exploration.Settings().Data); {
	case err != nil:
		x.warn(err.Error())
	case exists:
		x.overlay = question{"replace " + job.name + "? y or n", start}
	default:
		start()
	}
}

// A question is answered yes by y, and no by any other key.
type question struct {
	text string
	yes  func()
}

func (q question) press(x *Explorer, msg tea.KeyMsg) {
	x.overlay = nil
	if strings.EqualFold(msg.String(), "y") {
		q.yes()
	} else {
		x.say("nothing was written")
	}
}

func (q question) draw(c screen.Canvas) {
	drawMessage(c, figure.Cell{Text: q.text, Role: figure.Warning})
}
