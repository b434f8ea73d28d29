package model

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestEffectsAreTheirDefinitions(t *testing.T) {
	f := fitText(t, shops(60), "-x town,size,idle --warps size=0.1 --widths idle=3 --kernel matern(2.5) --width 2 --gamma 1e-3")
	d, p := f.path.Data, f.fit.Spectral
	expansion, err := p.Expansion(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	with := func(input int, value func(own float64) float64) []float64 {
		columns := d.Columns()
		columns[input] = each(columns[input], value)
		values, err := expansion.Predict(t.Context(), d.Design.Encode(columns))
		if err != nil {
			t.Fatal(err)
		}
		return values
	}
	at := func(input int, value float64) []float64 { return with(input, func(float64) float64 { return value }) }

	influences, _, err := f.Influences(t.Context(), nil)
	if err != nil || influences[0].Input != "size" || influences[2].Input != "idle" {
		t.Fatalf("got %v (%v)", influences, err)
	}
	for _, got := range influences {
		input, want := d.InputNamed(got.Input), 0.0
		for _, value := range d.Inputs[input].Values {
			want += math.Pow(floats.Distance(at(input, value), f.Rows.Fitted, 2)/60, 2) / (2 * d.Response.Variance)
		}
		if math.Abs(got.Importance-want) > 0.05*want {
			t.Errorf("%s has the importance %v, and over all pairs %v", got.Input, got.Importance, want)
		}
		trace, err := f.Trace(t.Context(), got.Input, 5, nil)
		if err != nil {
			t.Fatal(err)
		}
		const h = 1e-6
		for i, x := range trace.At.Values {
			slope := (stat.Mean(at(input, x+h), nil) - stat.Mean(at(input, x-h), nil)) / (2 * h)
			if math.Abs(trace.Effect[i]-stat.Mean(at(input, x), nil)) > 1e-9 || input > 0 && !(math.Abs(trace.Slope[i]-slope) < 1e-5*(1+math.Abs(slope))) {
				t.Errorf("%s at %v has the effect %v and the slope %v", got.Input, x, trace.Effect[i], trace.Slope[i])
			}
		}
		slope := (stat.Mean(with(input, func(v float64) float64 { return v + h }), nil) - stat.Mean(f.Rows.Fitted, nil)) / h
		if math.IsNaN(got.Slope) != (input == 0) || math.Abs(got.Slope-slope) > 1e-4 {
			t.Errorf("%s has the slope %v, want %v", got.Input, got.Slope, slope)
		}
	}
}

func TestASlopeOnDatesIsPerDay(t *testing.T) {
	f := fitText(t, "day,y\n2024-01-01,0\n2024-01-03,6\n2024-01-11,30\n", "--kernel linear --gamma 1e-12")
	if list, _, err := f.Influences(t.Context(), nil); err != nil || math.Abs(list[0].Slope-3) > 1e-6 {
		t.Errorf("got %v (%v)", list, err)
	}
}

func TestTheScreensEffectsAreTheCommandsAndCostNoJobAsGammaMoves(t *testing.T) {
	e := watch(start(t, "friedman(rows=80) --width 4"), func(s *State) { s.Effects() })
	wait(t, e)
	e.Set(e.StepGamma(true, true))
	if e.Busy() {
		t.Error("a step of γ started a job")
	}
	s, _ := e.Held()
	want, _, err := fitData(t, e.State().Data, s).Influences(t.Context(), nil)
	for _, got := range e.State().Effects().List {
		i := slices.IndexFunc(want, func(i Influence) bool { return i.Input == got.Input.Name })
		if err != nil || math.Abs(got.Importance-want[i].Importance) > 1e-9 || math.Abs(got.Slope-want[i].Slope) > 1e-9 || len(got.Truth) != len(got.At) {
			t.Errorf("%s has %v and %v on the screen, and %+v in the command (%v)", got.Input.Name, got.Importance, got.Slope, want[i], err)
		}
	}
}

func TestTheStrongestInteractionIsFound(t *testing.T) {
	d, err := loadText(t, numbers(1, 150, 4, func(x []float64, _ float64) float64 { return x[0]*x[2] + 2*x[1] }), "")
	if err != nil {
		t.Fatal(err)
	}
	e := watch(Explore(t.Context(), World{}, d, settings(t, "- --kernel poly(2) --width 1 --gamma 1e-6")), func(s *State) { s.Interaction(0) })
	wait(t, e)
	joint := e.State().Interaction(0)
	if joint.Up.Input.Name != "x3" || math.Abs(joint.Share-0.2) > 0.1 || floats.Min(joint.Support) > 0 || floats.Max(joint.Support) < 1 {
		t.Errorf("the partner is %s, with the share %v", joint.Up.Input.Name, joint.Share)
	}
}

func TestEffectsThatCannotBeHadAreRefused(t *testing.T) {
	_, _, err := fitText(t, garden, "-x sown,water -y sprouted --loss hinge --width 1 --gamma 0.1").Influences(t.Context(), nil)
	wantError(t, err, "hinge")
	_, err = fitText(t, garden, "-x sown,water -y sprouted --width 1").Trace(t.Context(), "soil", 3, nil)
	wantError(t, err, `"soil"`, "sown, water")
}
