package tui

import (
	"math"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/tui/internal/view"
)

// This file holds the actions on a fit along one input.

// isSeries reports whether there is one input and a numeric response.
func isSeries(s view.State) bool {
	return s.Data.OneAxis() && !s.Data.Response.ManyClasses() && !s.Method.Classifies
}

// onSeries returns an action that changes the display of a series.
func onSeries(change func(view.State, *model.Display)) func(*Explorer, view.State) {
	return func(x *Explorer, s view.State) {
		if !isSeries(s) {
			x.say("that needs a numeric response and a single input; press x to fit one input at a time")
			return
		}
		held := x.held()
		change(s, &held.Display)
		if s.Link != fit.Direct && (held.Parts != s.Settings.Parts || held.Rate != s.Settings.Rate) {
			x.say("under this loss the parts multiply, so they cannot be stacked; n fits the logarithm by the square loss")
			return
		}
		x.set(held)
	}
}

func toggleParts(_ view.State, d *model.Display) { d.Parts = !d.Parts }

func toggleRate(_ view.State, d *model.Display) { d.Rate = !d.Rate }

func (x *Explorer) toggleForecast(s view.State) {
	ahead := data.Horizon{Usual: s.Settings.Ahead == data.Horizon{}}
	if s.Data.Response.ManyClasses() || s.Method.Classifies {
		x.say("a forecast needs a numeric response, and this one has classes")
		return
	}
	next := x.exploration.Settings().WithHorizon(ahead, s.Data)
	if next.Learned() || !x.exploration.Settings().Learned() && s.Data.OneAxis() { // so the dials stay as they are
		next = x.held().WithHorizon(ahead, s.Data)
	}
	next.Frame = analysis.Frame{}
	x.set(next)
}

// stepSeries moves the dials to another series of a stack.
func (x *Explorer) stepSeries(s view.State, step int) {
	stack := s.Data.Stack
	for i := 1; i < len(stack.Names); i++ {
		if next := wrap(stack.Shown+i*step, len(stack.Names)); stack.Rows[next] >= data.LeastForecastRows {
			x.set(x.exploration.Settings().WithSeries(stack.Names[next]))
			return
		}
	}
}

func toggleCrosshair(s view.State, d *model.Display) {
	frame := s.Viewport.Extents[0]
	if d.Crosshair.Given {
		d.Crosshair = model.Place{}
	} else {
		d.Crosshair = placeNear(s, frame.Min/2+frame.Max/2)
	}
}

// crosshairStops is how many steps take the crosshair across the frame.
const crosshairStops = 60

// placeNear returns a round place near x, to within a fraction of the crosshair's step.
func placeNear(s view.State, x float64) model.Place {
	frame := s.Viewport.Extents[0]
	fine, timed := (frame.Max-frame.Min)/crosshairStops/2, frame.Input.Kind == datasets.Time
	zone := frame.Input.Zone
	for _, unit := range []float64{86400, 3600, 60, 1} {
		if timed && unit <= fine {
			place := model.Place{Value: unit * math.Round(zone.Wall(x)/unit), Given: true, Timed: true}
			if math.Abs(place.On(zone)-x) > unit { // the clock shows it twice, and this is the second time
				return model.Place{Value: unit * math.Round(x/unit), Given: true}
			}
			return place
		}
	}
	power := int(math.Floor(math.Log10(fine)))
	if power < 0 {
		return model.Place{Value: math.Round(x*math.Pow10(-power)) / math.Pow10(-power), Given: true}
	}
	return model.Place{Value: math.Round(x/math.Pow10(power)) * math.Pow10(power), Given: true}
}

func (x *Explorer) placeCrosshair(s view.State, at float64) {
	x.display(func(d *model.Display) { d.Crosshair = placeNear(s, at) })
}

func (x *Explorer) moveCrosshair(s view.State, step int) {
	onSeries(func(s view.State, d *model.Display) {
		at, shown := view.Crosshair(s)
		frame := s.Viewport.Extents[0]
		if shown {
			d.Crosshair = placeNear(s, at+float64(step)*(frame.Max-frame.Min)/crosshairStops)
		} else {
			toggleCrosshair(s, d)
		}
	})(x, s)
}
