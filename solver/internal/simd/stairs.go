package simd

// A stair is the product I + V·T·Vᵀ of StripRows reflectors, each of which is StairWidth
// long and starts a row below the one before. It is stored as V and then T, both by rows.
// Each column of V is a reflector, with a 1 at its start and zeros around it. T is upper triangular.
const (
	StairWidth = 48
	StairRows  = StairWidth + StripRows - 1
	StairSize  = (StairRows + StripRows) * StripRows
)

// ApplyReflectors multiplies so many packed panels by one stair after another. The last of them acts
// on the panels' first rows, and each of the others StripRows further down than the next.
// Meanwhile it may fetch the start of ahead into the caches.
func ApplyReflectors(stairs []float64, x Panels, panels int, ahead []float64) {
	if len(stairs)%StairSize != 0 || x.Row != PanelCols {
		panic("simd: stairs that are not whole, or panels that are not packed")
	}
	if len(stairs) > 0 && panels > 0 {
		_ = x.Data[(panels-1)*x.Panel+(firstStairRow(stairs)+StairRows)*PanelCols-1]
		applyReflectors(stairs, x, panels, ahead)
	}
}

// firstStairRow returns the topmost row that the first of some stairs acts on.
func firstStairRow(stairs []float64) int { return (len(stairs)/StairSize - 1) * StripRows }

// applyReflectorsPlain takes each stair as three products.
func applyReflectorsPlain(stairs []float64, x Panels, panels int) {
	var first, second [TileSize]float64
	y, z := PackedPanels(first[:], StripRows), PackedPanels(second[:], StripRows)
	for panel := range panels {
		for rest := stairs; len(rest) > 0; rest = rest[StairSize:] {
			rows := x.From(firstStairRow(rest), panel*PanelCols)
			for _, p := range [...]Product{
				{Rows: StripRows, Depth: StairRows, A: ColumnStrips(rest, StripRows), B: rows, C: y},
				{Rows: StripRows, Depth: StripRows, A: RowStrips(rest[StairRows*StripRows:], StripRows), B: y, C: z},
				{Rows: StairRows, Depth: StripRows, A: RowStrips(rest, StripRows), B: z, C: rows, Beta: 1},
			} {
				p.Cols, p.Alpha = PanelCols, 1
				p.Compute()
			}
		}
	}
}
