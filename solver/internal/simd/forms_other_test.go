//go:build !amd64 || purego

package simd

import "testing"

// eachForm runs a test with the only form of the kernels that there is.
func eachForm(t *testing.T, test func()) {
	t.Helper()
	test()
}
