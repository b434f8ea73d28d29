package model

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"regpath/model/data"
	"regpath/model/internal/jobs"
)

// worded returns a table of text with 200 levels to a column, and the flags that fit it.
func worded(rows, columns int) (table, flags string) {
	var text strings.Builder
	var names []string
	for j := range columns {
		names = append(names, fmt.Sprint("c", j))
	}
	fmt.Fprintln(&text, strings.Join(names, ",")+",y")
	random := rand.New(rand.NewPCG(1, 2))
	for range rows {
		for range columns {
			fmt.Fprintf(&text, "v%d,", random.IntN(200))
		}
		fmt.Fprintln(&text, random.NormFloat64())
	}
	return text.String(), "-y y -x " + strings.Join(names, ",")
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestDataThatWouldNotFitIsRefusedBeforeItIsMade(t *testing.T) {
	text, inputs := worded(4000, 30) // whose matrix has 192 MB
	var sparse strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&sparse, "%d %d:1 5001:2\n", i, i+1)
	}
	for name, c := range map[string]struct {
		world        World
		table, flags string
		want         []string
	}{
		"text":      {World{}, text, inputs + " --memory 200MB", []string{"4,000 rows", "6,000 indicators", "give --memory", "-x"}},
		"held out":  {World{}, text, inputs + " --memory 200MB --holdout 0.5", []string{"4,000 rows", "give --memory"}},
		"machine":   {World{MaxMemory: 100 << 20}, text, inputs + " --memory 1TB", []string{"this machine allows 100 MiB"}},
		"server":    {World{Budget: NewBudget(1, 1<<30)}, text, inputs + " --memory 1TB", []string{"the limit here is 256 MiB"}},
		"LIBSVM":    {World{}, sparse.String(), "--memory 50MB", []string{"cells", "--memory"}},
		"no LIBSVM": {World{MaxMemory: 50e6}, sparse.String(), "", []string{"cells", "this machine"}},
	} {
		var err error
		c.world.Stdin = strings.NewReader(c.table)
		if bytes := allocated(func() { _, err = Load(t.Context(), c.world, settings(t, "- "+c.flags)) }); bytes > 100e6 {
			t.Errorf("%s: %d bytes were allocated", name, bytes)
		}
		for _, want := range c.want {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: %v lacks %q", name, err, want)
			}
		}
	}
}

func TestTheAdvisedMemorySufficesAndIsShared(t *testing.T) {
	text, inputs := worded(3000, 5)
	_, err := loadText(t, text, inputs+" --memory 10MB")
	advice := regexp.MustCompile(`--memory \d+MiB`).FindString(fmt.Sprint(err))
	d, err := loadText(t, text, inputs+" "+advice)
	if advice == "" || err != nil {
		t.Fatalf("%q gives %v", advice, err)
	}
	s := settings(t, advice)
	options, leave, err := World{}.Machine().Admit(t.Context(), s.problem(d), nil)
	if leave(); err != nil || options.Memory < int64(s.Memory)/4 || options.Memory > int64(s.Memory)/2 {
		t.Errorf("of %d bytes, a decomposition gets %d (%v)", s.Memory, options.Memory, err)
	}
	if _, err := d.Reselect(d.Spec); data.Shortage(err) == nil {
		t.Errorf("a second selection beside the first gives %v", err)
	}
}

func TestDataIsChargedForAsLongAsItIsHeld(t *testing.T) {
	text, inputs := worded(400, 2)
	budget := NewBudget(1, 64<<20)
	visit := func() (*data.Data, error) {
		return Load(t.Context(), World{Budget: budget, Stdin: strings.NewReader(text)}, settings(t, "- "+inputs))
	}
	var held []*data.Data
	d, err := visit()
	for ; err == nil && len(held) < 20; d, err = visit() {
		held = append(held, d)
	}
	if !strings.Contains(fmt.Sprint(err), "shared with others") || len(held) < 2 || budget.Held() > 32<<20 {
		t.Fatalf("after %d visitors: %v", len(held), err)
	}
	clear(held)
	if _, err := visit(); err != nil {
		t.Errorf("once they have left: %v", err)
	}
}

func TestBatchesEncodeEveryRowInOrder(t *testing.T) {
	text, inputs := worded(2500, 10)
	d, err := loadText(t, text, inputs)
	if err != nil {
		t.Fatal(err)
	}
	rest, batches := d.Design.X.RawMatrix().Data, 0
	for x := range d.Design.Batches(d.Columns()) {
		cells := x.RawMatrix().Data
		if batches++; !slices.Equal(cells, rest[:len(cells)]) {
			t.Fatalf("batch %d differs", batches)
		}
		rest = rest[len(cells):]
	}
	if batches < 2 || len(rest) > 0 {
		t.Errorf("%d batches leave %d cells", batches, len(rest))
	}
}

func TestALearningWithNoRoomForOtherInputsSaysSo(t *testing.T) {
	text, inputs := worded(100, 2)
	s := settings(t, "- --auto "+inputs)
	w := World{Budget: NewBudget(1, 1<<30), Stdin: strings.NewReader(text)}
	d, err := Load(t.Context(), w, s)
	if err != nil {
		t.Fatal(err)
	}
	jobs.Charge(w.Budget, d, 1<<30) // as if others held it all
	learned, err := s.learning(World{}.Machine(), d).Run(t.Context(), nil)
	if err != nil || learned.BareText || !strings.Contains(fmt.Sprint(learned.Notes), "for want of memory") {
		t.Errorf("learned %+v (%v)", learned, err)
	}
	runtime.KeepAlive(d)
}
