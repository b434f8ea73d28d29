package data

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Folds deals the rows into n folds, or fewer if there are few rows, and returns each one's. The deal is the same
// on every run. It shares each class out evenly, and keeps copies of a row together.
func (d *Data) Folds(n int) []int {
	originals, dealt := d.lazy.originals(), d.Originals()
	if len(dealt) < LeastRows {
		originals, dealt = nil, Spread(d.Rows(), d.Rows())
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(dealt), func(i, j int) { dealt[i], dealt[j] = dealt[j], dealt[i] })
	if y := d.Response; y.IsClasses() {
		slices.SortStableFunc(dealt, func(i, j int) int { return cmp.Compare(y.Values[i], y.Values[j]) })
	}
	foldOf := make([]int, d.Rows())
	for place, row := range dealt {
		foldOf[row] = place % n
	}
	for row, original := range originals {
		foldOf[row] = foldOf[original]
	}
	return foldOf
}
