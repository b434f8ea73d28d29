//go:build !purego

package simd

import "testing"

func TestSplitVectorsAreToldByTheSignature(t *testing.T) {
	for name, c := range map[string]struct {
		signature uint32
		splits    bool
	}{
		"Excavator": {0x660f01, true}, "Zen": {0x800f12, true}, "Zen+": {0x810f81, true},
		"Zen 2": {0x830f10, false}, "Zen 3": {0xa00f11, false}, "Haswell": {0x306c3, false}, "Sapphire Rapids": {0x806f8, false},
	} {
		if got := splitsVectors(c.signature); got != c.splits {
			t.Errorf("%s splits its vectors: %t", name, got)
		}
	}
}
