package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// shops has a response that depends on a skewed number and on text, beside an idle input, an identifier, names and a sibling.
func shops(rows int) string {
	random, table := rand.New(rand.NewPCG(5, 6)), "id,name,town,size,idle,out1,out2\n"
	for i := range rows {
		town, size := random.IntN(3), math.Exp(1.5*random.NormFloat64())
		y := float64(town%2) + math.Sin(1.5*math.Log(size)) + 0.1*random.NormFloat64()
		table += fmt.Sprintf("%d,shop%d,%s,%.5g,%.4f,%.4f,%.4f\n", 100+7*i, i, []string{"east", "north", "west"}[town], size, random.Float64(), y+0.1*random.NormFloat64(), y)
	}
	return table
}

// numbers returns a table of normal inputs, and a response made from them and from noise.
func numbers(seed uint64, rows, inputs int, response func(x []float64, noise float64) float64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var table strings.Builder
	for k := range inputs {
		fmt.Fprintf(&table, "x%d,", k+1)
	}
	table.WriteString("y\n")
	for range rows {
		x := make([]float64, inputs)
		for k := range x {
			x[k] = random.NormFloat64()
			fmt.Fprintf(&table, "%.4f,", x[k])
		}
		fmt.Fprintf(&table, "%.5f\n", response(x, random.NormFloat64()))
	}
	return table.String()
}

func says(t *testing.T, f *Fitted, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(f.Notes), word) {
			t.Errorf("the notes lack %q: %v", word, f.Notes)
		}
	}
}

func TestLearningFindsTheInputsAndIsOrdinarySettings(t *testing.T) {
	table := shops(150)
	f := fitText(t, table, "--auto")
	if !slices.Equal(f.Report.X, []string{"town", "size", "idle"}) || f.Report.LOOMSE > 0.02 {
		t.Fatalf("%v give the error %v", f.Report.X, f.Report.LOOMSE)
	}
	says(t, f, "learned a width", "out1 (named like the response)", "id (an identifier)", "name (too many")
	if idle, size := f.Data.InputWidth(2), f.Data.InputWidth(1); idle < 5*size || f.Settings.Warps[0].Input != "size" {
		t.Errorf("the widths are %v and the warps %v", f.Settings.Widths, f.Settings.Warps)
	}

	again, err := parse(append([]string{"-"}, f.Report.Args...)...)
	if err != nil || again.Auto != AutoIfOpen {
		t.Fatalf("%q: %v", f.Report.Args, err)
	}
	d, err := Load(t.Context(), World{Stdin: strings.NewReader(table)}, again)
	if err != nil || !slices.Equal(fitData(t, d, again).Details().Fitted, f.Details().Fitted) {
		t.Errorf("%q gives another fit (%v)", f.Report.Args, err)
	}
}

func TestLearningKeepsWhatIsGiven(t *testing.T) {
	table := numbers(1, 80, 3, func(x []float64, noise float64) float64 { return math.Sin(2*x[0]) + x[1] + 0.1*noise })
	for flags, want := range map[string]string{
		"--kernel gaussian": "--kernel gaussian --width", "--kernel laplace+linear": "--kernel laplace + ", "--width 2.345": "--width 2.345",
		"--gamma 0.00123": "--gamma 0.00123", "--widths x3=7": "--widths x3=7,", "-x x1,x2": "-x x1,x2 --widths", "--scale none": "--scale none",
	} {
		if f := fitText(t, table, "--auto "+flags); !strings.Contains(strings.Join(f.Report.Args, " "), want) || f.Report.LOOR2 < 0.9 {
			t.Errorf("%s gives %q, with R² %v", flags, f.Report.Args, f.Report.LOOR2)
		}
	}
}

func TestLearningFindsNothingInNoise(t *testing.T) {
	for seed := range uint64(12) {
		table := numbers(seed, 40+10*int(seed), 2+int(seed), func(_ []float64, noise float64) float64 { return noise })
		if f, plain := fitText(t, table, "--auto"), fitText(t, table, ""); f.Report.Kernel != "gaussian" || f.Settings.Widths != nil || f.Report.LOOR2 > max(plain.Report.LOOR2, 0) {
			t.Errorf("with seed %d it finds R² %v in %q", seed, f.Report.LOOR2, f.Report.Args)
		}
	}
}

func TestLearningEndsInTheSimpleKernelWhereItMust(t *testing.T) {
	first := func(x []float64, _ float64) float64 { return x[0] }
	for want, table := range map[string]string{
		"too few rows":    numbers(1, 3, 2, first),
		"too many inputs": numbers(1, 20, 400, first),
		"is constant":     numbers(1, 20, 2, func([]float64, float64) float64 { return 1 }),
	} {
		f := fitText(t, table, "--auto -y y")
		if says(t, f, "kept one Gaussian", want); f.Report.Kernel != "gaussian" {
			t.Errorf("with %s the kernel is %s", want, f.Report.Kernel)
		}
	}
	says(t, fitText(t, numbers(1, 20, 2, first), "--auto --gamma 1e-300 --kernel 1e12*gaussian"), "did not converge")
}

func TestAnInputThatGivesTheResponseAwayIsNamed(t *testing.T) {
	says(t, fitText(t, numbers(1, 40, 3, func(x []float64, _ float64) float64 { return math.Exp(x[1]) }), "--auto"), "x2 alone all but gives y away")
}

func TestFaultyWidthsAndWarpsAreRefusedByName(t *testing.T) {
	for flags, want := range map[string]string{"--widths age=2": `"age"`, "--warps town=1": `"town" holds text`, "--widths size=1e-300": `"size"`} {
		_, err := loadText(t, shops(20), "-x town,size "+flags)
		wantError(t, err, want)
	}
	for _, text := range []string{"size=0", "size=-1", "idle=2,size=NaN", "size="} {
		_, err := Settings{}.With("widths", text)
		wantError(t, err, "size needs")
	}
	wantError(t, settings(t, "--warps a=1 --kernel periodic(1)").Check(), "own units")
}

func TestTheExplorerLearnsBehindItsFirstPicture(t *testing.T) {
	world := World{Files: fstest.MapFS{"t": {Data: []byte(shops(100))}}, Cache: NewCache(1 << 26)}
	begin := func() *Exploration {
		s := Settings{Data: "t", Auto: AutoIfOpen}
		d, err := Load(t.Context(), world, s)
		if err != nil {
			t.Fatal(err)
		}
		e := watch(Explore(t.Context(), world, d, s), func(*State) {})
		for e.State() == nil {
			deliver(t, e, e.Jobs()[0])
		}
		if !e.Searching() || e.Settings().Learned() || e.State().Kernel.String() != "gaussian" {
			t.Fatalf("the first picture is of %q", e.Settings().Args())
		}
		return e
	}
	evaluations := func(e *Exploration) (n int) {
		if err := e.Wait(func(p Progress) { n += len(p.Task) / len("learning the kernel") }); err != nil {
			t.Fatal(err)
		}
		return n
	}

	moved := begin()
	moved.Set(moved.StepGamma(true, false))
	if wait(t, moved); moved.Settings().Learned() {
		t.Error("the learning did not give way to a dial")
	}

	first, second := begin(), begin()
	if own, shared := evaluations(first), evaluations(second); own < 20 || shared > 1 || !slices.Equal(first.Settings().Args(), second.Settings().Args()) {
		t.Errorf("the first visitor took %d steps and the second %d", own, shared)
	}
	if want := fitText(t, shops(100), "--auto"); first.State().Objective != float64(want.Report.Objective) || first.State().Summary() == nil {
		t.Errorf("the explorer has %q and the command %q", first.Settings().Args(), want.Report.Args)
	}
	if other := first.Settings().WithColumns(nil, "out1"); !slices.Equal(other.Args(), []string{"t", "-y", "out1"}) || !other.learns(first.State().Data) {
		t.Errorf("another response is fitted by %q", other.Args())
	}
}

func TestOnlyOpenSettingsLearnByDefault(t *testing.T) {
	for line, want := range map[string]bool{
		"friedman": true, "demo": false, "friedman --width 2": false, "friedman --gamma 1": false, "friedman --df 3": false,
		"friedman --kernel gaussian": false, "friedman --auto=false": false, "demo --auto": true,
		"friedman --penalty l1": false, "friedman --units 4": false, "friedman --loss huber": true,
	} {
		s, err := parse(strings.Fields(line)...)
		if err != nil || s.learns(load(t, s)) != want {
			t.Errorf("whether %q learns is not %t", line, want)
		}
	}
}

func TestTheQuitLineOfAnUntouchedFitIsWhatWasTyped(t *testing.T) {
	typed := []string{"friedman(rows=80)", "--drop", "x9", "--view", "path"}
	s, err := parse(typed...)
	if err != nil {
		t.Fatal(err)
	}
	e := Explore(t.Context(), World{}, load(t, s), s)
	wait(t, e)
	if !e.Settings().Learned() || !slices.Equal(e.Args(), typed) {
		t.Errorf("the line is %q", e.Args())
	}
	e.Set(e.StepGamma(true, true))
	wait(t, e)
	if !slices.Contains(e.Args(), "--widths") {
		t.Errorf("once γ has moved, the line is %q", e.Args())
	}
}

func TestAHeldOutRowWithAGapIsStillTested(t *testing.T) {
	table := numbers(1, 60, 2, func(x []float64, noise float64) float64 { return x[0] + x[1] + 0.1*noise }) + ",0.5,0.5\n"
	if r := fitText(t, table, "--auto --holdout last:5").Report; r.Rows != 56 || r.Dropped != 0 {
		t.Errorf("%d rows are fitted and %d dropped", r.Rows, r.Dropped)
	}
}

func TestAFlagThatStopsTheLearningSaysWhatItLeavesOut(t *testing.T) {
	for flags, want := range map[string]bool{"--gamma 1e-3": true, "--df 5": true, "--gamma 1e-3 -x size": false, "--gamma 1e-3 --auto=false": false} {
		s, err := parse(strings.Fields("- -y out2 " + flags)...)
		if err != nil {
			t.Fatal(err)
		}
		if f := fitData(t, mustLoad(t, shops(100), "-y out2 "+flags), s); strings.Contains(fmt.Sprint(f.Notes), "leave out town;") != want {
			t.Errorf("%s notes %v", flags, f.Notes)
		}
	}
}

func TestAnotherWidthGetsAnotherGamma(t *testing.T) {
	world, s := World{Files: fstest.MapFS{"t": {Data: []byte(shops(100))}}}, Settings{Data: "t", Auto: AutoIfOpen}
	d, err := Load(t.Context(), world, s)
	if err != nil {
		t.Fatal(err)
	}
	e := watch(Explore(t.Context(), world, d, s), func(*State) {})
	wait(t, e)
	learned := e.State().Gamma
	moved := e.StepGamma(true, true)
	e.Set(e.StepWidth(6))
	if wait(t, e); !(e.State().Gamma < learned/2) {
		t.Errorf("γ went from %v to %v", learned, e.State().Gamma)
	}
	e.Set(moved)
	if wait(t, e); e.StepWidth(6).Gamma != moved.Gamma {
		t.Error("a γ that was set by a key did not stay")
	}
}

func TestManyRowsOfAConstantOrOfNoiseNeedFewModes(t *testing.T) {
	for _, scale := range []float64{0, 1} {
		f := fitText(t, numbers(1, 5200, 5, func(_ []float64, noise float64) float64 { return 7 + scale*noise }), "--auto")
		if f.Traits.Rank > 500 {
			t.Errorf("with noise of %v the rank is %d", scale, f.Traits.Rank)
		}
	}
}

func TestAFitIsDrawnAlongAnInputThatTheLearningAdds(t *testing.T) {
	for along, works := range map[string]bool{"town": true, "name": false} {
		world, s := World{Files: fstest.MapFS{"t": {Data: []byte(shops(100))}}}, Settings{Data: "t", Auto: AutoIfOpen}
		s.Along = along
		d, err := Load(t.Context(), world, s)
		if err != nil {
			t.Fatal(err)
		}
		e := Explore(t.Context(), world, d, s)
		if err := e.Wait(nil); works != (err == nil) || works && e.State().Viewport.Extents[0].Input.Name != along {
			t.Errorf("along %s: %v", along, err)
		}
	}
}
