package cell

import "strings"

// ParseTruth reads a spelling of yes or no, in any letter case.
func ParseTruth(s string) (truth, ok bool) {
	switch strings.ToLower(s) {
	case "true", "t", "yes", "y", "1", "1.0":
		return true, true
	case "false", "f", "no", "n", "0", "0.0":
		return false, true
	}
	return false, false
}
