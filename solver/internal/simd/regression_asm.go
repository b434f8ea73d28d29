//go:build (amd64 || arm64) && !purego

package simd

// Each of these has the contract of its plain twin. The first slice holds a
// positive multiple of lanes entries.

//go:noescape
func sumAsm(x []float64) float64

//go:noescape
func squaredDistancesAsm(dst, at, x []float64, stride int, scale, limit float64)

//go:noescape
func offsetAsm(dst, src []float64, c float64)

//go:noescape
func squareAsm(x []float64)

//go:noescape
func addSquaresAsm(dst []float64, alpha float64, x []float64)

//go:noescape
func momentsAsm(x, a, b []float64) (first, second float64)

//go:noescape
func addSquaredRatiosAsm(dst, a, b []float64, a0, b0 float64)
