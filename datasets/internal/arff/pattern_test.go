package arff

import (
	"math"
	"testing"
	"time"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"yy-MM-dd", "21-02-03", "2021-02-03T00:00:00Z"},
		{"dd-MM-yy", "21-02-03", "2003-02-21T00:00:00Z"},
		{"yyyy-dd-MM", "2021-02-03", "2021-03-02T00:00:00Z"},
		{"M/d/yyyy h:mm a", "2/3/2021 12:05 AM", "2021-02-03T00:05:00Z"},
		{"M/d/yyyy h:mm a", "2/3/2021 1:05 pm", "2021-02-03T13:05:00Z"},
		{"yyyy-MM-dd hh:mm", "2021-02-03 12:05", "2021-02-03T12:05:00Z"},
		{"ddMMyyyyHHmmssSSS", "03022021040506250", "2021-02-03T04:05:06.25Z"},
		{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "2021-02-03T04:05:06.500+01:00", "2021-02-03T03:05:06.5Z"},
		{"EEE MMM dd HH:mm:ss z yyyy", "Wed Feb 03 04:05:06 EST 2021", "2021-02-03T09:05:06Z"},
		{"d MMMM ''yy 'at' k 'o''clock'", "3 February '21 at 24 o'clock", "2021-02-03T00:00:00Z"},
		{"yyyy.D", "2021.34", "2021-02-03T00:00:00Z"},
		{"YYYY-'W'ww-u", "2021-W05-3", "2021-02-03T00:00:00Z"},
		{"yyyy年M月d日", "2021年2月3日", "2021-02-03T00:00:00Z"},
		{"yyyy", "1871", "1871-01-01T00:00:00Z"},
		{"mm:ss", "04:30", "1970-01-01T00:04:30Z"},
		{"yyyy-MM-dd", "2021-02-30", ""},
		{"yyyy-MM-dd", "2021-02", ""},
		{"yyyy-MM-dd", "2021-02-03 and on", ""},
		{"HH:mm", "10:60", ""},
		{"MMM yyyy", "Foo 2021", ""},
	} {
		p, err := compile(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if m, ok := p.parse(c.text); ok {
			got = time.UnixMilli(int64(math.Round(1e3 * m.seconds))).UTC().Format(time.RFC3339Nano)
		}
		if got != c.want {
			t.Errorf("%s by %s is %q, want %q", c.text, c.pattern, got, c.want)
		}
	}
}
