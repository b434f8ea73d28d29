package figure

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTagsKeepApartAndNearTheirLinesInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		c, rows := Chart{Tagged: true, X: Axis{Max: 1}, Y: Axis{Max: 1}}, 1+random.IntN(30)
		for i := range 1 + random.IntN(14) {
			c.Layers = append(c.Layers, Line{Key: Key{Label: fmt.Sprint(i)}, X: []float64{0, 1}, Y: []float64{math.Pow(random.Float64(), 3), 0}})
		}
		tags, top := c.Tags(rows), c.Layers[len(c.Layers)-1].Legend()
		if !slices.ContainsFunc(tags, func(tag Tag) bool { return tag.Key == top }) || len(c.Legend()) > 0 {
			t.Fatalf("the line on top has no tag among %v, or there is a legend", tags)
		}
		for i, tag := range tags {
			far := math.Abs(float64(tag.Row)+0.5-tag.End*float64(rows)) > 4.5
			if tag.Row < 0 || tag.Row >= rows || far || i > 0 && (tag.Row <= tags[i-1].Row || tag.End < tags[i-1].End) {
				t.Fatalf("in %d rows the tags are %v", rows, tags)
			}
		}
	}
}
