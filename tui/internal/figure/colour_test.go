package figure

import (
	"testing"

	"github.com/lucasb-eyer/go-colorful"
	"github.com/muesli/termenv"
)

func of256(number uint8) colorful.Color { return termenv.ConvertToRGB(termenv.ANSI256Color(number)) }

func luminance(c colorful.Color) float64 {
	_, y, _ := c.Xyz()
	return y
}

// contrast is the ratio that WCAG defines.
func contrast(a, b colorful.Color) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x/y, y/x)
}

func TestWordsAndRulesHaveContrast(t *testing.T) {
	for ground, dark := range map[uint32]bool{0x000000: true, 0x1e1e1e: true, 0xffffff: false} {
		for role := range Roles {
			least := map[Role]float64{Faint: 3, Spread: 1.1}[role]
			if least == 0 {
				least = 4.5
			}
			c := role.Colour(dark)
			if got := contrast(c.Full(), rgb(ground)); got < least {
				t.Errorf("role %d on %06x has a contrast of %.2f", role, ground, got)
			}
			if got := contrast(of256(c.Of256), rgb(ground)); got < least && role != Spread { // which stands out by its hue
				t.Errorf("role %d on %06x has a contrast of %.2f in 256 colours", role, ground, got)
			}
		}
	}
}

func TestIn256ColoursTheBandIsBlueAndViridisBrightensThroughGreen(t *testing.T) {
	for _, dark := range []bool{true, false} {
		if c := of256(Spread.Colour(dark).Of256); c.B < c.R+0.2 {
			t.Errorf("the band is %s", c.Hex())
		}
		before := 0.0
		for step := range 32 {
			c := of256(Magnitude.Of256(float64(step)/31, dark))
			if hue, saturation, _ := c.Hsv(); hue < 55 || hue > 245 || saturation < 0.4 || luminance(c) < before {
				t.Errorf("step %d is %s", step, c.Hex())
			}
			before = luminance(c)
		}
	}
}
