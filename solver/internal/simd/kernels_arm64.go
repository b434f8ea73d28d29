//go:build !purego

package simd

// Every arm64 processor has NEON.
const accelerated = true

//go:noescape
func stripAsm(s *strip)

//go:noescape
func symvAsm(tiles, x, y []float64, xRows, yRows *[StripRows]float64)

//go:noescape
func squaredDistancesAsm(dst, at, x []float64, stride int, scale, limit float64)
