package fit

import "strings"

// LeftOut names the way in which each row's own error is found: LOO, or 5-fold.
func (t Traits) LeftOut() string {
	return strings.TrimSuffix(strings.Replace(t.Validation, "GCV", "LOO", 1), " est.")
}
