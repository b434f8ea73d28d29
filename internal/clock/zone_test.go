package clock

import (
	"math/rand/v2"
	"testing"
	"time"
)

func instant(t *testing.T, text string) float64 {
	t.Helper()
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return float64(at.Unix())
}

func TestNamedZonesAgreeWithTheDatabase(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kolkata", "UTC"} {
		zone, err := Named(name)
		location, _ := time.LoadLocation(name)
		if again, _ := Named(name); err != nil || again != zone {
			t.Fatalf("%s differs from itself: %v", name, err)
		}
		for range 5000 {
			at := random.Int64N(4e10) - 1e10
			want := time.Unix(at, 0).In(location).Format(time.RFC3339)
			if got := zone.Time(float64(at)).Format(time.RFC3339); got != want {
				t.Fatalf("%s: got %s, want %s", name, got, want)
			}
			if wall := zone.Wall(float64(at)); zone.Wall(zone.Instant(wall)) != wall {
				t.Fatalf("%s: %s does not come back from its wall time", name, want)
			}
		}
	}
	for _, name := range []string{"", "Local", "Mars/Olympus"} {
		if _, err := Named(name); err == nil {
			t.Errorf("%q is taken for a zone", name)
		}
	}
}

func TestTimesThatAreSkippedOrShownTwice(t *testing.T) {
	berlin, _ := Named("Europe/Berlin")
	for wall, want := range map[string]string{
		"2024-03-31T02:30:00Z": "2024-03-31T03:30:00+02:00",
		"2024-10-27T02:30:00Z": "2024-10-27T02:30:00+02:00",
		"2024-10-27T03:00:00Z": "2024-10-27T03:00:00+01:00",
	} {
		if got := berlin.Time(berlin.Instant(instant(t, wall))).Format(time.RFC3339); got != want {
			t.Errorf("%s is %s, want %s", wall, got, want)
		}
	}
}

func TestOffsetsKeepTheFirstAndTheLast(t *testing.T) {
	zone := Offsets(Change{100, 3600}, Change{200, 3600}, Change{300, 7200})
	for at, want := range map[float64]float64{-1e9: 3600, 299: 3600, 300: 7200, 1e11: 7200} {
		if got := zone.Offset(at); got != want {
			t.Errorf("the offset at %g is %g, want %g", at, got, want)
		}
	}
	if Offsets(zone.Changes()...) != zone || Offsets() != (Zone{}) || Fixed(0).IsZero() {
		t.Error("zones do not compare by their offsets")
	}
}

func TestZonesComeBackFromTheirText(t *testing.T) {
	for _, text := range []string{"none", "UTC", "Asia/Tokyo", "-03:30", "+01:00 until 2024-03-31T01:00:00Z, +02:00 until 2024-10-27T01:00:00Z, +00:00"} {
		if zone, err := Parse(text); err != nil || zone.String() != text {
			t.Errorf("%s comes back as %v, %v", text, zone, err)
		}
	}
	for _, text := range []string{"", "+1", "+01:00 until tomorrow, +02:00"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q is taken for a zone", text)
		}
	}
}

func TestOneClockChangesSeldom(t *testing.T) {
	for days, want := range map[int]bool{1: false, 20: false, 182: true} {
		var stamps []Stamp
		for i := range 40 {
			stamps = append(stamps, Stamp{float64(-i * days * day), 3600 * (i % 2)})
		}
		zone, ok := Shown(stamps)
		for _, s := range stamps {
			if ok != want || ok && zone.Instant(s.At+float64(s.Offset)) != s.At {
				t.Fatalf("a change every %d days gives %v", days, zone)
			}
		}
	}
}

func TestTimesAreWrittenWithTheirOffsets(t *testing.T) {
	for zone, want := range map[Zone]string{{}: "1970-01-02", UTC(): "1970-01-02", Fixed(-1800): "1970-01-01T23:30:00-00:30", Fixed(3208): "1970-01-02T00:00:00Z"} {
		if got := zone.ISO(day)(day); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
