package tune

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
)

// giveaways warns if one of several inputs alone all but gives the response: it is then likely to have been made from it.
func giveaways(d *data.Data) []datasets.Note {
	const sampleRows, leastRows, nearlyAll = 2000, 20, 0.99
	if len(d.Inputs) < 2 || d.Rows() < leastRows || d.Response.ManyClasses() {
		return nil
	}
	d = d.Thinned(sampleRows)
	response := d.Response.Values
	order, most, culprit := ranks(response), nearlyAll, ""
	for _, v := range d.Inputs {
		share := byLevel(v.Values, response)
		if v.Kind != datasets.Text {
			share = max(share, math.Pow(stat.Correlation(ranks(v.Values), order, nil), 2), math.Pow(stat.Correlation(v.Values, response, nil), 2))
		}
		if share > most {
			most, culprit = share, v.Name
		}
	}
	if culprit == "" {
		return nil
	}
	return data.Warning("%s alone all but gives %s away (R² over %v); if it is made from it, leave it out of -x", culprit, d.Response.Name, nearlyAll)
}

// byLevel returns the share of the response's variance that lies between an input's values, or 0 if those are many.
func byLevel(input, response []float64) float64 {
	const rowsPerLevel = 10
	groups := map[float64][]float64{}
	for i, level := range input {
		groups[level] = append(groups[level], response[i])
	}
	if len(groups)*rowsPerLevel > len(input) {
		return 0
	}
	within := 0.0
	for _, values := range groups {
		within += stat.PopVariance(values, nil) * float64(len(values)) / float64(len(input))
	}
	return 1 - within/stat.PopVariance(response, nil)
}

// ranks returns each value's place in the order, with ties at the middle of theirs.
func ranks(values []float64) []float64 {
	sorted, places := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, v := range values {
		places[i] = float64(sort.SearchFloat64s(sorted, v) + sort.SearchFloat64s(sorted, math.Nextafter(v, math.Inf(1))))
	}
	return places
}
