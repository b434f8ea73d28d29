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

// SymmetricRows adds to y the part of S·x that comes from the first count rows
// of the upper triangle of S and from their mirror image. S is symmetric, of
// order len(x), and its lower triangle is not read.
func SymmetricRows(y, a []float64, stride int, x []float64, count int) {
	y = y[:len(x):len(y)]
	r := 0
	for ; r+4 <= count; r += 4 {
		symmetric4(y[r:], a[r*stride+r:(r+3)*stride+len(x)], stride, x[r:])
	}
	for ; r < count; r++ {
		row := a[r*stride+r : r*stride+len(x)]
		y[r] += Dot(row, x[r:])
		Axpy(x[r], row[1:], y[r+1:])
	}
}

// symmetric4 is SymmetricRows for four rows.
func symmetric4(y, a []float64, stride int, x []float64) {
	w, sums := (*[4]float64)(x), (*[4]float64)(y)
	a0, a1, a2, a3 := a[:4], a[stride:][:4], a[2*stride:][:4], a[3*stride:][:4]
	sums[0] += a0[0]*w[0] + a0[1]*w[1] + a0[2]*w[2] + a0[3]*w[3]
	sums[1] += a0[1]*w[0] + a1[1]*w[1] + a1[2]*w[2] + a1[3]*w[3]
	sums[2] += a0[2]*w[0] + a1[2]*w[1] + a2[2]*w[2] + a2[3]*w[3]
	sums[3] += a0[3]*w[0] + a1[3]*w[1] + a2[3]*w[2] + a3[3]*w[3]

	n := 4 + bulk(len(x)-4)
	if n > 4 {
		mirror4Asm(sums, w, a[4:], stride, x[4:n], y[4:])
	}
	if n < len(x) {
		mirror4Plain(sums, w, a[n:], stride, x[n:], y[n:])
	}
}

// mirror4Plain is dot4Plain on x and axpy4Plain on y in one pass.
func mirror4Plain(sums, w *[4]float64, a []float64, stride int, x, y []float64) {
	a0, a1, a2, a3 := a[:len(x)], a[stride:][:len(x)], a[2*stride:][:len(x)], a[3*stride:][:len(x)]
	y = y[:len(x)]
	s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
	for i, v := range x {
		e0, e1, e2, e3 := a0[i], a1[i], a2[i], a3[i]
		s0 += e0 * v
		s1 += e1 * v
		s2 += e2 * v
		s3 += e3 * v
		y[i] += w[0]*e0 + w[1]*e1 + w[2]*e2 + w[3]*e3
	}
	*sums = [4]float64{s0, s1, s2, s3}
}
