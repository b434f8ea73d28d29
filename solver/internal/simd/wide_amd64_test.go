//go:build !purego

package simd

import "testing"

// eachWidth runs a test under AVX-512, if there is that, and without.
func eachWidth(t *testing.T, test func(*testing.T)) {
	t.Helper()
	if wide {
		t.Run("wide", test)
		defer func() { wide = true }()
	}
	wide = false
	t.Run("narrow", test)
}
