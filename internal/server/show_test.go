package server

import "testing"

func TestWhatMayUnpackIsKnown(t *testing.T) {
	for content, want := range map[string]bool{
		"\x1f\x8b\x08": true, "BZh91AY&SY": true, "PK\x03\x04": true, "\x28\xb5\x2f\xfd\x04": true, "\x53\x2a\x4d\x18\x00": true,
		"PAR1\x15\x04PAR1": true, "PAR1,PAR2\n1,2\n": false, "x,y\n1,2\n": false, "": false,
	} {
		if packed([]byte(content)) != want {
			t.Errorf("packed(%q) is not %t", content, want)
		}
	}
}
