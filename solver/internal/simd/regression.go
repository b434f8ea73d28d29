package simd

// SquaredDistances sets dst[i] = min(limit, Σₖ ((x[k*stride+i] − at[k])·scale)²).
func SquaredDistances(dst, at, x []float64, stride int, scale, limit float64) {
	for i := range dst {
		var sum float64
		for k, a := range at {
			t := (x[k*stride+i] - a) * scale
			sum += t * t
		}
		dst[i] = min(sum, limit)
	}
}

// Eliminate sets dst[i] = (dst[i] − Σₖ weights[k]·rows[k*stride+i])·scale.
func Eliminate(dst, weights, rows []float64, stride int, scale float64) {
	for k, w := range weights {
		Axpy(-w, rows[k*stride:][:len(dst)], dst)
	}
	Scale(scale, dst)
}

// Offset sets dst[i] = src[i] + c. The two may be the same slice.
func Offset(dst, src []float64, c float64) {
	for i, v := range src[:len(dst)] {
		dst[i] = v + c
	}
}

// Square squares each x[i].
func Square(x []float64) {
	for i, v := range x {
		x[i] = v * v
	}
}

// AddSquares adds alpha·x[i]² to each dst[i].
func AddSquares(dst []float64, alpha float64, x []float64) {
	for i, v := range x[:len(dst)] {
		dst[i] += alpha * v * v
	}
}

// Moments returns Σ a[i]·x[i] and Σ b[i]·x[i]².
func Moments(x, a, b []float64) (first, second float64) {
	for i, v := range x {
		first += a[i] * v
		second += b[i] * v * v
	}
	return first, second
}

// AddSquaredRatios adds ((a[i] + a0)/(b[i] + b0))² to each dst[i].
func AddSquaredRatios(dst, a, b []float64, a0, b0 float64) {
	for i := range dst {
		ratio := (a[i] + a0) / (b[i] + b0)
		dst[i] += ratio * ratio
	}
}
