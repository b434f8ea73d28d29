package simd

// The functions of this file serve the secular equation 1 + Σ wᵢ/(dᵢ − x) = 0.
// A point x is given as origin + offset, and dᵢ − x is formed as
// (dᵢ − origin) − offset, which keeps every digit when origin is the nearest pole.

// PoleSum returns Σ w[i]/(d[i] − x) and its derivative in x.
func PoleSum(d, w []float64, origin, offset float64) (sum, slope float64) {
	w = w[:len(d):len(w)]
	n := bulk(len(d))
	sum, slope = poleSumPlain(d[n:], w[n:], origin, offset)
	if n > 0 {
		s, t := poleSumAsm(d[:n], w, origin, offset)
		sum, slope = sum+s, slope+t
	}
	return sum, slope
}

func poleSumPlain(d, w []float64, origin, offset float64) (sum, slope float64) {
	for i, pole := range d {
		r := 1 / (pole - origin - offset)
		term := w[i] * r
		sum += term
		slope += term * r
	}
	return sum, slope
}

// PoleRatio returns Π (pole − xᵢ)/(pole − d[i]), where xᵢ = origins[i] + offsets[i].
func PoleRatio(d, origins, offsets []float64, pole float64) float64 {
	origins, offsets = origins[:len(d):len(origins)], offsets[:len(d):len(offsets)]
	n := bulk(len(d))
	ratio := poleRatioPlain(d[n:], origins[n:], offsets[n:], pole)
	if n > 0 {
		ratio *= poleRatioAsm(d[:n], origins, offsets, pole)
	}
	return ratio
}

func poleRatioPlain(d, origins, offsets []float64, pole float64) float64 {
	ratio := 1.0
	for i, other := range d {
		ratio *= (pole - origins[i] - offsets[i]) / (pole - other)
	}
	return ratio
}
