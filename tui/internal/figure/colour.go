package figure

import (
	"github.com/lucasb-eyer/go-colorful"
)

// A Role says what an element means. Renderers take its colour from that.
type Role uint8

// The roles. Legends list layers in this order.
const (
	Plain Role = iota
	Muted
	// Faint is for rules and specks. It has too little contrast for words.
	Faint
	Data
	FirstClass
	SecondClass
	Fit
	Spread
	Truth
	Pinned
	Score
	HeldOut
	Unit
	Baseline
	Warning
	// Roles is the number of roles.
	Roles
)

// ClassRoles are those of the first few of many classes. Each has a mark of its own.
var ClassRoles = [...]Role{FirstClass, SecondClass, Truth, Pinned, Warning}

// A Colour is one hue at three depths: 24-bit, and the numbers of its
// stand-ins among a terminal's 256 and 16 colours.
type Colour struct {
	RGB         uint32
	Of256, Of16 uint8
}

// Colour returns the role's colour on a dark or a light ground. The hues keep
// apart under the common kinds of colour blindness.
func (r Role) Colour(dark bool) Colour {
	pair := [Roles]struct{ dark, light Colour }{
		Plain:       {Colour{0xe4e7ec, 254, 15}, Colour{0x1f242c, 235, 0}},
		Muted:       {Colour{0x929bab, 246, 7}, Colour{0x626b7a, 242, 8}},
		Faint:       {Colour{0x6b7485, 243, 8}, Colour{0x8b93a1, 245, 7}},
		Data:        {Colour{0xc3c9d4, 251, 7}, Colour{0x4b5361, 240, 8}},
		Fit:         {Colour{0x4cc2ff, 81, 14}, Colour{0x0067c0, 26, 4}},
		Spread:      {Colour{0x1e3c55, 17, 4}, Colour{0xd0e4f7, 153, 6}},
		Truth:       {Colour{0x6fdca4, 79, 10}, Colour{0x00875f, 29, 2}},
		Pinned:      {Colour{0xf08fd0, 212, 13}, Colour{0xb83f8f, 162, 5}},
		Score:       {Colour{0xffb84d, 215, 11}, Colour{0xb35c00, 130, 3}},
		HeldOut:     {Colour{0xb8a1ff, 141, 13}, Colour{0x6a45c9, 92, 5}},
		Unit:        {Colour{0xf08fd0, 212, 13}, Colour{0xb83f8f, 162, 5}},
		Baseline:    {Colour{0x929bab, 246, 7}, Colour{0x626b7a, 242, 8}},
		Warning:     {Colour{0xff8a65, 209, 9}, Colour{0xc2370f, 160, 1}},
		FirstClass:  {Colour{0x7fd1ff, 117, 14}, Colour{0x0067c0, 26, 4}},
		SecondClass: {Colour{0xffb84d, 215, 11}, Colour{0xb35c00, 130, 3}},
	}[r]
	if dark {
		return pair.dark
	}
	return pair.light
}

// Full returns the colour at full depth.
func (c Colour) Full() colorful.Color { return rgb(c.RGB) }

// A Ramp is a range of colours for a quantity.
type Ramp uint8

// The ramps.
const (
	// Magnitude runs from dark to bright, like viridis.
	Magnitude Ramp = iota
	// Classes runs from a tint of the first class to a tint of the second.
	Classes
	// Density runs from near the ground to the colour of data.
	Density
	// Pillar runs from the foot of a bar to the colour of the fit.
	Pillar
	// Faded is Magnitude where there is no data.
	Faded
	// Regions holds a tint for each of [ClassRoles], in equal steps, and then one for all other classes.
	Regions
	// Ramps is the number of ramps.
	Ramps
)

// At returns the ramp's colour at a shade between 0 and 1.
func (r Ramp) At(shade float64, dark bool) colorful.Color {
	var stops []uint32
	switch {
	case r == Regions:
		ground, role := rgb(0xffffff), Faint
		if class := int(shade*float64(len(ClassRoles)) + 0.5); class < len(ClassRoles) {
			role = ClassRoles[class]
		}
		if dark {
			ground = rgb(0x14171c)
		}
		return role.Colour(dark).Full().BlendRgb(ground, 0.82)
	case r == Faded && dark:
		return Magnitude.At(shade, dark).BlendRgb(rgb(0x14171c), 0.72)
	case r == Faded:
		return Magnitude.At(shade, dark).BlendRgb(rgb(0xffffff), 0.75)
	case r == Magnitude:
		stops = []uint32{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725}
	case r == Classes && dark:
		stops = []uint32{0x143d5c, 0x20232a, 0x573a12}
	case r == Classes:
		stops = []uint32{0xbcdcf7, 0xf7f7f7, 0xfbd9ab}
	case r == Pillar && dark:
		stops = []uint32{0x1f557c, 0x4cc2ff}
	case r == Pillar:
		stops = []uint32{0xa9cdee, 0x2b83d1}
	case dark:
		stops = []uint32{0x6b7485, 0xc3c9d4}
	default:
		stops = []uint32{0x9ba3b0, 0x4b5361}
	}
	i, part := split(shade, len(stops))
	return rgb(stops[i]).BlendLab(rgb(stops[i+1]), part).Clamped()
}

// Of256 returns the ramp's stand-in among a terminal's 256 colours. The nearest ones would jump between hues and greys.
func (r Ramp) Of256(shade float64, dark bool) uint8 {
	viridis := []uint8{17, 18, 24, 30, 36, 71, 77, 113, 149, 185, 226}
	pair := [Ramps]struct{ dark, light []uint8 }{
		Magnitude: {viridis, viridis},
		Classes:   {[]uint8{17, 17, 234, 52, 52}, []uint8{153, 153, 255, 223, 223}},
		Density:   {[]uint8{244, 246, 249, 251}, []uint8{246, 244, 242, 240}},
		Pillar:    {[]uint8{25, 32, 39, 81}, []uint8{117, 75, 33, 26}},
		Faded:     {[]uint8{234, 236, 238}, []uint8{251, 253, 255}},
		Regions:   {[]uint8{17, 52, 22, 53, 58, 236}, []uint8{153, 223, 194, 225, 224, 254}},
	}[r]
	steps := pair.light
	if dark {
		steps = pair.dark
	}
	return steps[int(min(max(shade, 0), 1)*float64(len(steps)-1)+0.5)]
}

func rgb(hex uint32) colorful.Color {
	return colorful.Color{R: float64(hex>>16) / 255, G: float64(hex>>8&0xff) / 255, B: float64(hex&0xff) / 255}
}
