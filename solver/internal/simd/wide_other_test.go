//go:build !amd64 || purego

package simd

import "testing"

func eachWidth(t *testing.T, test func(*testing.T)) {
	t.Helper()
	test(t)
}
