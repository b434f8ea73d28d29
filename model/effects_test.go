package model

import (
	"math"
	"slices"
	"testing"

	"regpath/model/analysis"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestEffectsAreTheirDefinitions(t *testing.T) {
	f := fitText(t, shops(60), "-x town,size,idle --warps size=0.1 --widths idle=3 --kernel matern(2.5) --width 2 --gamma 1e-3")
	d := f.Data
	expansion, err := spectralFit(t, f.State).Expansion(t.Context())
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
	if err != nil || influences[0].Input.Name != "size" || influences[2].Input.Name != "idle" {
		t.Fatalf("got %v (%v)", influences, err)
	}
	for _, got := range influences {
		input, want := got.Index, 0.0
		for _, value := range d.Inputs[input].Values {
			want += math.Pow(floats.Distance(at(input, value), f.Details().Fitted, 2)/60, 2) / (2 * d.Response.Variance)
		}
		if math.Abs(got.Importance-want) > 0.05*want {
			t.Errorf("%s has the importance %v, and over all pairs %v", got.Input.Name, got.Importance, want)
		}
		trace, err := f.Trace(t.Context(), got.Input.Name, 5, nil)
		if err != nil {
			t.Fatal(err)
		}
		const h = 1e-6
		for i, x := range trace.At.Values {
			slope := (stat.Mean(at(input, x+h), nil) - stat.Mean(at(input, x-h), nil)) / (2 * h)
			if math.Abs(trace.Effect[i]-stat.Mean(at(input, x), nil)) > 1e-9 || input > 0 && !(math.Abs(trace.Slope[i]-slope) < 1e-5*(1+math.Abs(slope))) {
				t.Errorf("%s at %v has the effect %v and the slope %v", got.Input.Name, x, trace.Effect[i], trace.Slope[i])
			}
		}
		slope := (stat.Mean(with(input, func(v float64) float64 { return v + h }), nil) - stat.Mean(f.Details().Fitted, nil)) / h
		if math.IsNaN(got.Slope) != (input == 0) || math.Abs(got.Slope-slope) > 1e-4 {
			t.Errorf("%s has the slope %v, want %v", got.Input.Name, got.Slope, slope)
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
		i := slices.IndexFunc(want, func(e analysis.Effect) bool { return e.Index == got.Index })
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
	_, _, err := fitText(t, "a,b,c,y\n2,1,0,1\n1,2,1,3\n0,1,2,2\n", "--kernel precomputed --gamma 0.1").Influences(t.Context(), nil)
	wantError(t, err, "precomputed")
	_, err = fitText(t, shops(20), "-x size,idle --width 1").Trace(t.Context(), "town", 3, nil)
	wantError(t, err, `"town"`, "size, idle")
}

func TestTheImportanceOverAllClassesPoolsThatOfEach(t *testing.T) {
	const flags = "-x out2,idle -y town --width 2 --gamma 0.001"
	f := fitText(t, shops(90), flags)
	all, _, err := f.Influences(t.Context(), nil)
	if err != nil || len(all) != 2 || all[0].Input.Name != "out2" || !math.IsNaN(all[0].Slope) {
		t.Fatalf("got %+v (%v)", all, err)
	}
	var moved, variance float64
	for k, class := range f.Data.Response.Levels {
		own, _, err := fitText(t, shops(90), flags+" --class "+class).Influences(t.Context(), nil)
		if err != nil || math.IsNaN(own[0].Slope) {
			t.Fatalf("%s has %+v (%v)", class, own, err)
		}
		v := f.Data.Indicator(k).Response.Variance
		moved += v * own[slices.IndexFunc(own, func(e analysis.Effect) bool { return e.Index == all[0].Index })].Importance
		variance += v
	}
	within(t, "the importance", all[0].Importance, moved/variance, 1e-12)
}
