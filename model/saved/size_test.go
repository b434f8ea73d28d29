package saved

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestManyPivotsDoNotMakeALargeFile(t *testing.T) {
	const rows = 1200
	table := observed(1, rows, "x,y", func(x float64, random *rand.Rand) string {
		return fmt.Sprintf("%.6f,%.4f", x, math.Sin(40*x)+0.1*random.NormFloat64())
	})
	flags := "--width 0.06 --gamma 1e-5"
	if rank := fitText(t, table, flags).Traits.Rank; rank < rows/4 || rank > rows/2 {
		t.Fatalf("the rank is %d, so this test proves nothing", rank)
	}
	if size := len(fileOf(t, table, flags)); size > 100*rows {
		t.Errorf("the file has %d bytes", size)
	}
}
