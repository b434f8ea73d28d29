package paper

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// Sizes within a chart, in points.
const (
	tickRoom              = 5
	labelLine             = labelSize + 2
	leastWide, leastTall  = 60, 30 // of a plot
	mostLinesOfAnAxisName = 3
)

// margins lie between an area and the plot within it.
type margins struct{ left, bottom, top vg.Length }

// A plan is a chart that has been measured for an area.
type plan struct {
	area
	margins
	chart      figure.Chart
	head       heading
	across, up []figure.Tick
	// foot and side are the lines of the axes' names, and turn is the angle of the labels across.
	foot, side []string
	turn       float64
	// open charts leave the labels of their lower axis to the chart beneath.
	open  bool
	grade grade
}

// plan measures a chart, and gives it margins of at least those of least. Where the title is the only name of the upright axis, it moves there.
func (a area) plan(c figure.Chart, least margins, open bool) *plan {
	if a.plate {
		c.Layers = slices.DeleteFunc(slices.Clone(c.Layers), func(l figure.Layer) bool { return l.Legend().Pointer })
	}
	if c.Y.Label = cmp.Or(c.Y.Label, c.Title); c.Y.Label == c.Title {
		c.Title = ""
	}
	c.X = c.X.Within(int(a.Size().X / 4))
	p := &plan{area: a, margins: least, chart: c, head: a.headingOf(c), open: open}
	p.top = max(p.top, p.head.height()+labelSize/2+1)
	for range 2 { // since each axis takes room from the other
		p.grade = whole
		p.measureAcross()
		p.measureUp()
	}
	p.across = p.ticksAcross()
	if size := p.field().Size(); size.X < leastWide || size.Y < leastTall {
		p.grade = cramped
	}
	return p
}

func (p *plan) field() frame { return frame{p.crop(p.left, 2, p.bottom, p.top), p.chart} }

func (p *plan) width(label string) vg.Length {
	return p.font(figure.Muted, labelSize).Width(text.Clean(label))
}

func (p *plan) widest(ticks []figure.Tick) (width vg.Length) {
	for _, tick := range ticks {
		width = max(width, p.width(tick.Label))
	}
	return width
}

// ticksOf returns at most so many ticks, but two if it can, since one gives no scale.
func ticksOf(axis figure.Axis, limit int) []figure.Tick {
	for most := limit + 4; limit < most && len(axis.Ticks(limit)) < 2; {
		limit++
	}
	return axis.Ticks(limit)
}

// ticksAcross returns the most ticks whose labels keep apart. Names are turned before any is left out.
func (p *plan) ticksAcross() []figure.Tick {
	axis, width := p.chart.X, p.field().Size().X
	crowded := func(ticks []figure.Tick) bool {
		return len(ticks) > 1 && vg.Length(axis.Position(ticks[1].Value)-axis.Position(ticks[0].Value))*width < p.widest(ticks)+4
	}
	if axis.Names == nil {
		limit := int(width/45) + 2
		for limit > 2 && crowded(ticksOf(axis, limit)) {
			limit--
		}
		return ticksOf(axis, limit)
	}
	ticks := axis.Ticks(max(int(width/labelSize), 1))
	if p.turn == 0 && crowded(ticks) {
		p.turn = math.Pi / 6
	}
	if p.turn > 0 && width < 2*labelSize*vg.Length(len(ticks)) {
		p.turn = math.Pi / 2
	}
	return ticks
}

func (p *plan) measureAcross() {
	p.across = p.ticksAcross()
	if p.open {
		p.bottom = max(p.bottom, tickRoom)
		return
	}
	p.foot = p.name(p.chart.X.Label, len(p.across), p.chart.X.NamesWithin(), p.Size().X)
	labels := vg.Length(labelLine)
	if p.turn > 0 {
		sin, cos := math.Sincos(p.turn)
		labels = p.widest(p.across)*vg.Length(sin) + labelLine*vg.Length(cos) + 2
		for _, tick := range p.across {
			p.left = max(p.left, p.width(tick.Label)*vg.Length(cos)-vg.Length(p.chart.X.Position(tick.Value))*p.field().Size().X)
		}
	}
	p.bottom = max(p.bottom, tickRoom+labels+labelLine*vg.Length(len(p.foot)))
}

func (p *plan) measureUp() {
	axis, height := p.chart.Y, p.field().Size().Y
	p.up = ticksOf(axis, max(int(height/30)+2, min(len(axis.Names), int(height/labelSize))))
	named, of := len(p.up), axis.NamesWithin()
	if p.chart.Tagged {
		named, of = len(p.chart.Tags(p.field().tagLines())), len(p.chart.Tags(math.MaxInt16))
	}
	p.side = p.name(axis.Label, named, of, height+2*min(p.top-p.head.height(), p.bottom))
	p.left = max(p.left, labelLine*vg.Length(len(p.side))+2+p.widest(p.up)+tickRoom+p.tagRoom(p.chart))
}

// name breaks an axis' name into lines of some length. It says so if the axis shows only some of its names.
func (p *plan) name(label string, named, of int, length vg.Length) []string {
	if named < of {
		p.grade = min(p.grade, cut)
	}
	lines := wrap(figure.PartlyNamed(label, named, of), p.font(figure.Muted, labelSize), length)
	if len(lines) > mostLinesOfAnAxisName || slices.ContainsFunc(lines, func(line string) bool { return p.width(line) > length }) {
		p.grade = cramped
	}
	return lines
}

func (p *plan) draw() {
	f := p.field()
	p.heading(p.head)
	if size := f.Size(); size.X < 1 || size.Y < 1 {
		return
	}
	f.grid(p.up)
	for _, layer := range p.chart.Layers {
		f.layer(layer)
	}
	f.tags()
	p.axes(f)
}

// axes draws the lines, ticks and names around a plot.
func (p *plan) axes(f frame) {
	line, edge := draw.LineStyle{Color: p.colour(figure.Faint), Width: 0.6}, f.Min.X-p.tagRoom(p.chart)
	set := func(s string, x, y vg.Length, across draw.XAlignment, up draw.YAlignment, turn float64) {
		style := p.font(figure.Muted, labelSize)
		style.XAlign, style.YAlign, style.Rotation = across, up, turn
		p.FillText(style, vg.Point{X: x, Y: y}, text.Clean(s))
	}
	centred := func(s string, x, y vg.Length) {
		half := p.width(s) / 2
		set(s, max(min(x, p.Max.X-half), p.Min.X+half), y, draw.XCenter, draw.YBottom, 0)
	}
	p.StrokeLine2(line, edge, f.Min.Y, edge, f.Max.Y)
	p.StrokeLine2(line, f.Min.X, f.Min.Y, f.Max.X, f.Min.Y)
	for _, tick := range p.up {
		y := f.Y(p.chart.Y.Position(tick.Value))
		p.StrokeLine2(line, edge-3, y, edge, y)
		set(tick.Label, edge-tickRoom, y, draw.XRight, draw.YCenter, 0)
	}
	for _, tick := range p.across {
		x := f.X(p.chart.X.Position(tick.Value))
		p.StrokeLine2(line, x, f.Min.Y-3, x, f.Min.Y)
		switch {
		case p.open:
		case p.turn > 0:
			set(tick.Label, x, f.Min.Y-tickRoom-1, draw.XRight, draw.YCenter, p.turn)
		default:
			centred(tick.Label, x, f.Min.Y-tickRoom-labelLine)
		}
	}
	for i, s := range p.foot {
		centred(s, f.Center().X, p.Min.Y+labelLine*vg.Length(len(p.foot)-1-i))
	}
	for i, s := range p.side {
		set(s, p.Min.X+labelLine*vg.Length(i), f.Center().Y, draw.XCenter, draw.YTop, math.Pi/2)
	}
}
