package text

import (
	"strings"
	"testing"
)

func TestAbridgedNamesCanBeToldApart(t *testing.T) {
	for _, test := range []struct {
		names string
		width int
		want  string
	}{
		{"species_0 species_1 species_10", 3, "…0 …1 …10"},
		{"sensor_reading_10 sensor_reading_11 age temperature", 9, "sensor…10 sensor…11 age temperat…"},
		{"blood_pressure_low blood_pressure_lost", 10, "blood…low blood…lost"},
		{"length_of_left_wing length_of_right_wing", 6, "…left… …righ…"},
		{"温度温度温度一 温度温度温度二", 6, "温…一 温…二"},
		{"Northern_Brook Northern_Green Southern_Brook Southern_Green", 6, "N…Bro… N…Gre… S…Bro… S…Gre…"},
		{"repeated repeated", 4, "rep… rep…"},
		{"abc abd", 1, "… …"},
	} {
		if got := strings.Join(AbridgeAll(strings.Fields(test.names), test.width), " "); got != test.want {
			t.Errorf("%s in %d cells gives %q, want %q", test.names, test.width, got, test.want)
		}
	}
}
