package simd

// Dot returns Σ x[i]·y[i]. y must be at least as long as x.
func Dot(x, y []float64) float64 {
	y = y[:len(x):len(y)]
	n := bulk(len(x))
	if n == 0 {
		return dotPlain(x, y)
	}
	sum := dotAsm(x[:n], y)
	for i := n; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

func dotPlain(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// Axpy adds alpha·x to y, which must be at least as long as x.
func Axpy(alpha float64, x, y []float64) {
	y = y[:len(x):len(y)]
	n := bulk(len(x))
	if n > 0 {
		axpyAsm(alpha, x[:n], y)
	}
	axpyPlain(alpha, x[n:], y[n:])
}

func axpyPlain(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += alpha * v
	}
}

// Scale multiplies x by alpha.
func Scale(alpha float64, x []float64) {
	n := bulk(len(x))
	if n > 0 {
		scaleAsm(alpha, x[:n])
	}
	scalePlain(alpha, x[n:])
}

func scalePlain(alpha float64, x []float64) {
	for i := range x {
		x[i] *= alpha
	}
}
