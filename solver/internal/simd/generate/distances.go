package main

func distancesFile(f *file) {
	for _, form := range forms {
		squaredDistances(f.routine("squaredDistances", form))
	}
}

// squaredDistances takes the points four vectors at a time, whose latencies then overlap, and the rest one at a time.
func squaredDistances(r *routine) {
	dst, left := r.load(r.Param("dst").Base()), r.load(r.Param("dst").Len())
	centre, inputs := r.load(r.Param("at").Base()), r.load(r.Param("at").Len())
	x, stride := r.load(r.Param("x").Base()), r.loadSize(r.Param("stride"))
	scale, limit, coordinate, gap := r.vector(), r.vector(), r.vector(), r.vector()
	r.VBROADCASTSD(place(r.Param("scale")), scale)
	r.VBROADCASTSD(place(r.Param("limit")), limit)

	for _, width := range []int{4, 1} {
		r.variant(width, func() {
			sums := r.vectors(width)
			r.label("points")
			r.CMPQ(left, integer(width*r.lanes()))
			r.JLT(r.to("fewer"))
			r.zero(sums...)
			row, k := r.copyOf(x), r.copyOf(integer(0))

			r.hotLabel("input")
			r.VBROADCASTSD(entry(centre, k), coordinate)
			for i, sum := range sums {
				r.VSUBPD(at(row, i*r.vectorSize()), coordinate, gap)
				r.VMULPD(scale, gap, gap)
				r.VFMADD231PD(gap, gap, sum)
			}
			r.ADDQ(stride, row)
			r.INCQ(k)
			r.CMPQ(k, inputs)
			r.JLT(r.to("input"))

			for i, sum := range sums {
				r.VMINPD(sum, limit, sum)
				r.VMOVUPD(sum, at(dst, i*r.vectorSize()))
			}
			r.ADDQ(integer(width*r.vectorSize()), x)
			r.ADDQ(integer(width*r.vectorSize()), dst)
			r.SUBQ(integer(width*r.lanes()), left)
			r.JMP(r.to("points"))
			r.label("fewer")
		})
	}
	r.finish()
}
