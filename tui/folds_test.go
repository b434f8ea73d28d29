package tui

import (
	"strings"
	"testing"
)

func TestNoViewOfALassoSpeaksOfLeaveOneOut(t *testing.T) {
	for _, data := range []string{"friedman(rows=40)", "moons(rows=40)", "sine(rows=30)"} {
		u := sitDown(t, nil, data+" --penalty lasso")
		for _, key := range []string{"1", "3", "4", "5", "9"} {
			if screen := u.press(key).screen(); strings.Contains(screen, "LOO") || strings.Contains(screen, "wider kernel") {
				t.Errorf("%s:\n%s", data, screen)
			}
		}
	}
}
