package tui

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// An option is one line of a picker.
type option struct {
	name, about string
	// key is the one that does the same, if any does.
	key string
	// typed is what one would type for the option, if that is not its name.
	typed string
	// choose acts on the option. The picker is closed by then, and choose may open it again.
	choose func(*Explorer)
	// detail, if it is set, draws more about the option while it is selected.
	detail func(screen.Canvas)
}

// A picker offers options that depend on what has been typed.
type picker struct {
	field
	title, placeholder string
	offer              func(typed string) []option

	options  []option
	selected int
	// height is the most options there have been, so that the box does not shrink as one types.
	height int
}

func newPicker(title, placeholder, typed string, offer func(string) []option) *picker {
	p := &picker{field: newField(), title: title, placeholder: placeholder, offer: offer}
	p.SetValue(typed)
	p.refresh()
	return p
}

func (p *picker) refresh() {
	p.options, p.selected = p.offer(p.Value()), 0
	p.height = max(p.height, len(p.options))
}

func (p *picker) press(x *Explorer, msg tea.KeyMsg) {
	switch msg.Type {
	case tea.KeyUp:
		p.selected = wrap(p.selected-1, max(len(p.options), 1))
	case tea.KeyTab: // takes the name over, to edit it
		if len(p.options) > 0 {
			p.SetValue(cmp.Or(p.options[p.selected].typed, p.options[p.selected].name))
			p.CursorEnd()
			p.refresh()
		}
	case tea.KeyDown:
		p.selected = wrap(p.selected+1, max(len(p.options), 1))
	case tea.KeyEnter:
		if len(p.options) > 0 {
			x.overlay = nil
			p.options[p.selected].choose(x)
		}
	default:
		p.field.press(msg)
		p.refresh()
	}
}

func (p *picker) draw(c screen.Canvas) {
	const detailWidth = 34
	box := drawBox(c, p.title, 76, min(p.height, 24)+2)
	p.field.draw(box.Row(0), "› ", p.placeholder)
	list := box.Part(0, 2, box.W, box.H-2)
	if len(p.options) > 0 && p.options[p.selected].detail != nil && list.W > 2*detailWidth {
		p.options[p.selected].detail(list.Part(list.W-detailWidth, 0, detailWidth, list.H))
		list = list.Part(0, 0, list.W-detailWidth-2, list.H)
	}
	first := min(max(p.selected-list.H/2, 0), max(len(p.options)-list.H, 0))
	shown := p.options[first:min(first+list.H, len(p.options))]

	if len(shown) == 0 && p.Value() != "" {
		list.Text(2, 0, "nothing matches", screen.In(figure.Muted))
	}
	if below := len(p.options) - first - len(shown); below > 0 {
		markMore(c, box, figure.More(below))
	}
	indent, keyWidth := 0, 0
	for _, o := range shown {
		indent = max(indent, c.Width(o.name)+4)
		if o.key != "" {
			keyWidth = max(keyWidth, c.Width(o.key)+2)
		}
	}
	for y, o := range shown {
		style := screen.Style{}
		if first+y == p.selected {
			style = screen.Strong(figure.Fit)
			list.Set(0, y, '›', style)
		}
		list.Text(2, y, o.name, style)
		list.Text(indent, y, o.key, screen.Strong(figure.Fit))
		list.Text(indent+keyWidth, y, o.about, screen.In(figure.Muted))
	}
}
