//go:build !linux

package dense

func allocate(n int) []float64 { return make([]float64, n) }
