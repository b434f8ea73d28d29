package cli

import (
	"testing"

	"github.com/spf13/cobra"

	"regpath/model"
	"regpath/tui"
)

func TestHoldingLeftOnTheOpeningDemoInterpolates(t *testing.T) {
	c := newCommand(&cobra.Command{})
	if err := c.dressDemo(); err != nil {
		t.Fatal(err)
	}
	data, err := model.Load(t.Context(), model.World{}, c.settings)
	if err != nil {
		t.Fatal(err)
	}
	e := model.Explore(t.Context(), model.World{}, data, c.settings)
	for range 200 {
		if err := tui.Finish(e, nil); err != nil {
			t.Fatal(err)
		}
		e.Set(e.StepGamma(false, false))
	}
	if s := e.State(); s.DF < 59.9 || s.TrainMSE > 1e-6 {
		t.Errorf("the fit ends with %g degrees of freedom and a training error of %g", s.DF, s.TrainMSE)
	}
}
