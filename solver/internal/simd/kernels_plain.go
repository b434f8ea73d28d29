//go:build !(amd64 || arm64) || purego

package simd

const accelerated = false

// These stand in for the assembly so that its callers compile. They are not called.

func dotAsm(_, _ []float64) (_ float64)                          { return }
func axpyAsm(_ float64, _, _ []float64)                          {}
func scaleAsm(float64, []float64)                                {}
func dot4Asm(*[4]float64, []float64, int, []float64)             {}
func axpy4Asm(*[4]float64, []float64, int, []float64)            {}
func symvAsm(_, _, _ []float64, _, _ *[StripRows]float64)        {}
func poleSumAsm(_, _ []float64, _, _ float64) (_, _ float64)     { return }
func poleRatioAsm(_, _, _ []float64, _ float64) (_ float64)      { return }
func stripAsm(*strip)                                            {}
func sumAsm([]float64) (_ float64)                               { return }
func squaredDistancesAsm(_, _, _ []float64, _ int, _, _ float64) {}
func offsetAsm(_, _ []float64, _ float64)                        {}
func squareAsm([]float64)                                        {}
func addSquaresAsm([]float64, float64, []float64)                {}
func momentsAsm(_, _, _ []float64) (_, _ float64)                { return }
func addSquaredRatiosAsm(_, _, _ []float64, _, _ float64)        {}
