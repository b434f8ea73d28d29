package simd

// The functions of this file pass once over the rows of a matrix, four at a
// time. Row r starts at a[r*stride].

// Dots sets y[r] to the dot product of row r and x, for each r below len(y).
func Dots(y, a []float64, stride int, x []float64) {
	if len(x) == 0 {
		clear(y)
		return
	}
	r, n := 0, bulk(len(x))
	for ; r+4 <= len(y); r += 4 {
		rows, sums := a[r*stride:(r+3)*stride+len(x)], (*[4]float64)(y[r:])
		*sums = [4]float64{}
		if n > 0 {
			dot4Asm(sums, rows, stride, x[:n])
		}
		if n < len(x) {
			dot4Plain(sums, rows[n:], stride, x[n:])
		}
	}
	for ; r < len(y); r++ {
		y[r] = Dot(x, a[r*stride:])
	}
}

func dot4Plain(sums *[4]float64, a []float64, stride int, x []float64) {
	a0, a1, a2, a3 := a[:len(x)], a[stride:][:len(x)], a[2*stride:][:len(x)], a[3*stride:][:len(x)]
	s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
	for i, v := range x {
		s0 += a0[i] * v
		s1 += a1[i] * v
		s2 += a2[i] * v
		s3 += a3[i] * v
	}
	*sums = [4]float64{s0, s1, s2, s3}
}

// Combine adds weights[r] times row r to y, for each r below len(weights).
func Combine(y, a []float64, stride int, weights []float64) {
	if len(y) == 0 {
		return
	}
	r, n := 0, bulk(len(y))
	for ; r+4 <= len(weights); r += 4 {
		rows, w := a[r*stride:(r+3)*stride+len(y)], (*[4]float64)(weights[r:])
		if n > 0 {
			axpy4Asm(w, rows, stride, y[:n])
		}
		if n < len(y) {
			axpy4Plain(w, rows[n:], stride, y[n:])
		}
	}
	for ; r < len(weights); r++ {
		Axpy(weights[r], a[r*stride:][:len(y)], y)
	}
}

func axpy4Plain(w *[4]float64, a []float64, stride int, y []float64) {
	a0, a1, a2, a3 := a[:len(y)], a[stride:][:len(y)], a[2*stride:][:len(y)], a[3*stride:][:len(y)]
	w0, w1, w2, w3 := w[0], w[1], w[2], w[3]
	for i, v := range y {
		y[i] = v + w0*a0[i] + w1*a1[i] + w2*a2[i] + w3*a3[i]
	}
}
