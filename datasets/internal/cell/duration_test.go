package cell

import "testing"

func TestParseDuration(t *testing.T) {
	const hour, day = 3600, 86400
	for want, spellings := range map[Duration][]string{
		{0, day + hour}: {
			"P1DT1H", "PT25H", "P0Y0M1DT1H0M0S", "1 days 01:00:00", "1 day, 1:00:00", "1d 1h", "1d1h0m0s", "1 Day 60 mins", "25 hours",
			"1\u00a0day 1h", "1.01:00:00", "1-01:00:00",
		},
		{0, -hour}:       {"-PT1H", "PT-1H", "P-1DT23H0M0S", "-1 days +23:00:00", "-1 day, 23:00:00", "-1h", "-0.01:00:00"},
		{0, -day - hour}: {"-P1DT1H", "-1 day -01:00:00", "-1d -1h", "-1d1h", "-1.01:00:00"},
		{0, 1.5}:         {"PT1.5S", "PT1,5S", "1s 500ms", "1500000µs", "1500000 us", "0 days 00:00:01.500000"},
		{0, 14 * day}:    {"P2W", "P14D", "2 weeks"},
		{14, 3 * day}:    {"P1Y2M3D", "1 year 2 mons 3 days"},
	} {
		for _, s := range spellings {
			if got, ok := ParseDuration(s); !ok || got != want {
				t.Errorf("ParseDuration(%q) = %v, %v; want %v", s, got, ok, want)
			}
		}
	}
	for _, s := range []string{"", "P", "PT", "P1", "PORT", "PT1H2", "P1H", "P1D2Y", "12", "01:00:00", "1h 2", "3 kg", "1y", "5M", "1e300 days"} {
		if got, ok := ParseDuration(s); ok {
			t.Errorf("ParseDuration(%q) = %v", s, got)
		}
	}
}
