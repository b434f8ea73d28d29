package simd

// Sum returns Σ x[i], in an order that does not depend on where x lies.
func Sum(x []float64) float64 {
	n := bulk(len(x))
	if n == 0 {
		return sumPlain(x)
	}
	return sumAsm(x[:n]) + sumPlain(x[n:])
}

func sumPlain(x []float64) float64 {
	var sum float64
	for _, v := range x {
		sum += v
	}
	return sum
}

// SquaredDistances sets dst[i] = min(limit, Σₖ ((x[k*stride+i] − at[k])·scale)²).
// at must not be empty.
func SquaredDistances(dst, at, x []float64, stride int, scale, limit float64) {
	x = x[: (len(at)-1)*stride+len(dst) : len(x)]
	_ = at[0]
	n := bulk(len(dst))
	if n > 0 {
		squaredDistancesAsm(dst[:n], at, x, stride, scale, limit)
	}
	squaredDistancesPlain(dst[n:], at, x[n:], stride, scale, limit)
}

func squaredDistancesPlain(dst, at, x []float64, stride int, scale, limit float64) {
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
	var opposite [16]float64
	for k := 0; k < len(weights) && len(dst) > 0; k += len(opposite) {
		some := opposite[:min(len(opposite), len(weights)-k)]
		for i := range some {
			some[i] = -weights[k+i]
		}
		Combine(dst, rows[k*stride:], stride, some)
	}
	Scale(scale, dst)
}

// Offset sets dst[i] = src[i] + c. The two may be the same slice.
func Offset(dst, src []float64, c float64) {
	src = src[:len(dst):len(src)]
	n := bulk(len(dst))
	if n > 0 {
		offsetAsm(dst[:n], src, c)
	}
	offsetPlain(dst[n:], src[n:], c)
}

func offsetPlain(dst, src []float64, c float64) {
	for i, v := range src[:len(dst)] {
		dst[i] = v + c
	}
}

// Square squares each x[i].
func Square(x []float64) {
	n := bulk(len(x))
	if n > 0 {
		squareAsm(x[:n])
	}
	squarePlain(x[n:])
}

func squarePlain(x []float64) {
	for i, v := range x {
		x[i] = v * v
	}
}

// AddSquares adds alpha·x[i]² to each dst[i].
func AddSquares(dst []float64, alpha float64, x []float64) {
	x = x[:len(dst):len(x)]
	n := bulk(len(dst))
	if n > 0 {
		addSquaresAsm(dst[:n], alpha, x)
	}
	addSquaresPlain(dst[n:], alpha, x[n:])
}

func addSquaresPlain(dst []float64, alpha float64, x []float64) {
	for i, v := range x[:len(dst)] {
		dst[i] += alpha * v * v
	}
}

// Moments returns Σ a[i]·x[i] and Σ b[i]·x[i]².
func Moments(x, a, b []float64) (first, second float64) {
	a, b = a[:len(x):len(a)], b[:len(x):len(b)]
	n := bulk(len(x))
	if n > 0 {
		first, second = momentsAsm(x[:n], a, b)
	}
	restFirst, restSecond := momentsPlain(x[n:], a[n:], b[n:])
	return first + restFirst, second + restSecond
}

func momentsPlain(x, a, b []float64) (first, second float64) {
	a, b = a[:len(x)], b[:len(x)]
	for i, v := range x {
		first += a[i] * v
		second += b[i] * (v * v)
	}
	return first, second
}

// AddSquaredRatios adds ((a[i] + a0)/(b[i] + b0))² to each dst[i].
func AddSquaredRatios(dst, a, b []float64, a0, b0 float64) {
	a, b = a[:len(dst):len(a)], b[:len(dst):len(b)]
	n := bulk(len(dst))
	if n > 0 {
		addSquaredRatiosAsm(dst[:n], a, b, a0, b0)
	}
	addSquaredRatiosPlain(dst[n:], a[n:], b[n:], a0, b0)
}

func addSquaredRatiosPlain(dst, a, b []float64, a0, b0 float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		ratio := (a[i] + a0) / (b[i] + b0)
		dst[i] += ratio * ratio
	}
}
