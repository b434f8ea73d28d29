package cli

import (
	"strings"
	"testing"
)

func TestTheSolutionOfAMatrixNamesItsColumns(t *testing.T) {
	got := visit(t)("solve - -y b --operator matrix --kernel white --gamma 1e-9 --csv", "iron,zinc,b\n1,0,2\n0,1,3\n1,1,5\n")
	lines := strings.Fields(got.out)
	if len(lines) != 3 || !strings.HasSuffix(lines[0], ",input") || !strings.HasSuffix(lines[1], ",iron") || !strings.HasSuffix(lines[2], ",zinc") {
		t.Errorf("solve prints %s%s", got.out, got.errs)
	}
}

func TestADomainOfDatesIsReportedInDates(t *testing.T) {
	got := visit(t)("fit - --operator integral --width 1", "day,total\n2020-01-01,0\n2020-01-02,2.1\n2020-01-03,3.9\n2020-01-04,6.1\n")
	if !strings.Contains(got.out, "from 2020-01-01 to 2020-01-04") {
		t.Errorf("fit prints %s%s", got.out, got.errs)
	}
}
