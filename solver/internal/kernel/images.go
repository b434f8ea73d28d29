package kernel

import "regpath/solver/internal/dense"

// OfImages returns the kernel Φ(x)·Φ(x′), for a map Φ of so many inputs to so many coordinates.
// apply sets image to Φ(x), both with a point a column.
func OfImages(inputs, size int, apply func(image, x dense.Matrix)) Kernel {
	return wholeScope(make([]Input, inputs), 0).mapped(linear{}, size, apply)
}

// Fingerprint hashes a point. No two points of one coordinate have the same.
func Fingerprint(point []float64) uint64 { return fingerprint(Single(point), 0) }
