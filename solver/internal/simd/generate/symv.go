package main

import "github.com/mmcloughlin/avo/operand"

func symvFile(f *file) {
	for _, form := range forms {
		symv(f.routine("symv", form))
	}
}

// symv reads each vector of a strip once and uses it twice: against x for its own row, and into y for its columns.
// A row's sum has four lanes in either form, so that both give the same bits. The pass waits for the cache, and not for that.
func symv(r *routine) {
	const tilesAhead = 10
	rows, tileSize := r.constant("StripRows"), r.constant("TileSize")*number
	sums, weights := r.vectors(rows), r.vectors(rows)
	xs, ys, entries := r.vector(), r.vector(), r.vector()

	tile, x, y := r.load(r.Param("tiles").Base()), r.load(r.Param("x").Base()), r.load(r.Param("y").Base())
	left, xRows := r.load(r.Param("x").Len()), r.load(r.Param("xRows"))
	r.zero(sums...)
	for i, weight := range weights {
		r.VBROADCASTSD(at(xRows, i*number), weight)
	}

	r.hotLabel("tile")
	for line := 0; line < tileSize; line += cacheLine {
		r.PREFETCHT1(at(tile, tilesAhead*tileSize+line))
	}
	for j := 0; j < r.panelRow(); j += r.vectorSize() {
		r.VMOVUPD(at(x, j), xs)
		r.VMOVUPD(at(y, j), ys)
		for i := range rows {
			r.VMOVUPD(at(tile, i*r.panelRow()+j), entries)
			r.VFMADD231PD(entries.AsY(), xs.AsY(), sums[i].AsY())
			r.VFMADD231PD(entries, weights[i], ys)
		}
		if r.form == avx512 {
			const half = 4 * number
			r.VMOVUPD(at(x, j+half), xs.AsY())
			for i := range rows {
				r.VFMADD231PD(at(tile, i*r.panelRow()+j+half), xs.AsY(), sums[i].AsY())
			}
		}
		r.VMOVUPD(ys, at(y, j))
	}
	r.ADDQ(integer(tileSize), tile)
	r.ADDQ(integer(r.panelRow()), x)
	r.ADDQ(integer(r.panelRow()), y)
	r.SUBQ(integer(r.constant("PanelCols")), left)
	r.JNZ(r.to("tile"))

	yRows := r.load(r.Param("yRows"))
	for i := 0; i < rows; i += 2 {
		r.addTotals(at(yRows, i*number), sums[i], sums[i+1], entries)
	}
	r.finish()
}

// addTotals adds the sum of a's first four lanes and that of b's to two neighbouring numbers. It overwrites all three vectors.
func (r *routine) addTotals(pair memory, a, b, spare vector) {
	upperHalf := operand.U8(1)
	r.VHADDPD(b.AsY(), a.AsY(), a.AsY())
	r.VEXTRACTF128(upperHalf, a.AsY(), spare.AsX())
	r.VADDPD(spare.AsX(), a.AsX(), a.AsX())
	r.VADDPD(pair, a.AsX(), a.AsX())
	r.VMOVUPD(a.AsX(), pair)
}
