package simd

// A stair is the product I + V·T·Vᵀ of StripRows reflectors, each of which is StairWidth
// long and starts a row below the one before. It is stored as V and then T, both by rows.
// Each column of V is a reflector, with a 1 at its start and zeros around it. T is upper triangular.
const (
	StairWidth = 48
	StairRows  = StairWidth + StripRows - 1
	StairSize  = (StairRows + StripRows) * StripRows
)

// ApplyReflectors multiplies a packed panel by one stair after another. The last of them acts
// on the panel's first rows, and each of the others StripRows further down than the next.
// Meanwhile it may fetch the start of ahead into the caches, eight lines for each stair.
func ApplyReflectors(stairs, panel, ahead []float64) {
	if count := len(stairs) / StairSize; count > 0 {
		applyReflectors(stairs[:count*StairSize], panel[:((count-1)*StripRows+StairRows)*PanelCols:len(panel)], ahead)
	}
}

// applyReflectorsPlain takes each stair as three products.
func applyReflectorsPlain(stairs, panel []float64) {
	var first, second [TileSize]float64
	y, z := PackedPanels(first[:], StripRows), PackedPanels(second[:], StripRows)
	for at := len(panel) - StairRows*PanelCols; at >= 0; at, stairs = at-TileSize, stairs[StairSize:] {
		x := PackedPanels(panel[at:], StairRows)
		for _, p := range [...]Product{
			{Rows: StripRows, Depth: StairRows, A: ColumnStrips(stairs, StripRows), B: x, C: y},
			{Rows: StripRows, Depth: StripRows, A: RowStrips(stairs[StairRows*StripRows:], StripRows), B: y, C: z},
			{Rows: StairRows, Depth: StripRows, A: RowStrips(stairs, StripRows), B: z, C: x, Beta: 1},
		} {
			p.Cols, p.Alpha = PanelCols, 1
			p.Compute()
		}
	}
}
