package datasets

import (
	"errors"
	"fmt"
	"strings"
)

// ErrUnknown is wrapped by [Builtin] when the name is not that of a built-in set.
var ErrUnknown = errors.New("no such built-in data")

// Entry describes a built-in set.
type Entry struct {
	Name, About, Credit string
	Rows                int
	// Synthetic sets take the arguments rows, noise and seed, and know their [Truth] if they have one regression function.
	Synthetic bool
	// Width is a kernel width, in standardized units, that shows the set well; 0 leaves it to a search.
	Width float64
}

// source makes a built-in table from the text of its arguments.
type source interface {
	table(e Entry, args string) (*Table, error)
}

type builtin struct {
	Entry
	source source
	// drawing, unless it is nil, makes the table. The source is then a generator with no law, which only reads the arguments.
	drawing *drawing
}

func builtins() []builtin {
	return []builtin{
		{Entry{Name: "demo", Rows: 60, About: "a swell, a dip and a peak in noise"}, curve(demo, 0, 10, 0.25), nil},
		{Entry{Name: "sine", Rows: 100, About: "two periods of a sine"}, curve(sine, 0, 2, 0.2), nil},
		{Entry{Name: "sinc", Rows: 150, About: "sin(x)/x, a peak with fading ripples"}, curve(sinc, -15, 15, 0.1), nil},
		{Entry{Name: "runge", Rows: 60, About: "1/(1+25x^2), on which polynomials ring"}, curve(runge, -1, 1, 0.05), nil},
		{Entry{Name: "step", Rows: 120, About: "a jump that no smooth kernel can follow"}, curve(step, -1, 1, 0.1), nil},
		{Entry{Name: "chirp", Rows: 300, About: "a rising frequency: no one width suits it all"}, curve(chirp, 0, 1, 0.15), nil},
		{Entry{Name: "gap", Rows: 80, About: "a wave with no data in the middle"}, gap(), nil},
		{Entry{Name: "formula", Rows: 100, About: "your own function of x, as in formula(sin(9*x))"}, formula(), nil},
		{Entry{Name: "surface", Rows: 300, About: "two hills and a hollow over two inputs"}, surface(), nil},
		{Entry{Name: "moons", Rows: 200, About: "two interleaved classes in the plane"}, moons(), nil},
		{Entry{Name: "friedman", Rows: 400, About: "Friedman's first function: ten inputs, five of them idle",
			Credit: "Friedman (1991), Annals of Statistics 19"}, friedman(), nil},
		{Entry{Name: "rings", Rows: 300, About: "one class inside another, which kernel PCA parts"}, generator{noise: 0.07}, rings()},
		{Entry{Name: "spirals", Rows: 240, About: "three classes that wind about each other, for LDA"}, generator{noise: 0.08}, spirals()},
		{Entry{Name: "linked", Rows: 160, About: "two views of one angle with no linear link, for CCA"}, generator{noise: 0.2}, linked()},
		{Entry{Name: "signals", Rows: 500, About: "two mixes of a sine and a sawtooth, for ICA"}, generator{noise: 0.03}, signals()},
		{Entry{Name: "co2", Rows: 2225, Width: 0.083, About: "weekly carbon dioxide at Mauna Loa, 1958-2001",
			Credit: "Keeling and Whorf (2004), CDIAC, Oak Ridge; public domain"}, recorded{"", "ppm"}, nil},
		{Entry{Name: "nile", Rows: 100, About: "yearly flow of the Nile at Aswan, 1871-1970",
			Credit: "Cobb (1978), Biometrika 65; public domain"}, recorded{"", "10^8 m^3"}, nil},
		{Entry{Name: "sunspots", Rows: 309, About: "yearly sunspot numbers, 1700-2008",
			Credit: "NOAA National Geophysical Data Center; public domain"}, recorded{"", ""}, nil},
		{Entry{Name: "engel", Rows: 235, About: "food spending against income in Belgian households",
			Credit: "Engel, as in Koenker and Bassett (1982), Econometrica 50; public domain"}, recorded{"francs", "francs"}, nil},
		{Entry{Name: "longley", Rows: 16, About: "US employment against six collinear series, 1947-1962",
			Credit: "Longley (1967), JASA 62, by way of NIST; public domain"},
			recorded{"1954 = 100", "million $", "thousands", "thousands", "thousands", "", "thousands"}, nil},
		{Entry{Name: "peaks", Rows: 100, About: "inverse: two sharp peaks behind a blur"}, peaks(), nil},
		{Entry{Name: "decays", Rows: 100, About: "inverse: the lifetimes in a mixture of decays"}, decays(), nil},
		{Entry{Name: "integral", Rows: 100, About: "inverse: the derivative of noisy data"}, noisyIntegral(), nil},
		{Entry{Name: "shaw", Rows: 100, About: "inverse: light through a slit", Credit: regularizationTools}, shaw(), nil},
		{Entry{Name: "phillips", Rows: 100, About: "inverse: a bump convolved with itself", Credit: regularizationTools}, phillips(), nil},
		{Entry{Name: "deriv2", Rows: 100, About: "inverse: a second derivative", Credit: regularizationTools}, deriv2(), nil},
		{Entry{Name: "gravity", Rows: 100, About: "inverse: buried mass from its pull above", Credit: regularizationTools}, gravity(), nil},
		{Entry{Name: "baart", Rows: 100, About: "inverse: only three modes survive the noise", Credit: regularizationTools}, baart(), nil},
	}
}

func (b builtin) entry() Entry {
	_, b.Synthetic = b.source.(generator)
	return b.Entry
}

func (b builtin) table(e Entry, args string) (*Table, error) {
	g, synthetic := b.source.(generator)
	if !synthetic || b.drawing == nil {
		return b.source.table(e, args)
	}
	p, err := g.recipe(e, args)
	if err != nil {
		return nil, err
	}
	return b.drawing.table(p), nil
}

// Catalog lists the built-in sets: the synthetic regressions, the recorded data, and then the inverse problems.
func Catalog() []Entry {
	var entries []Entry
	for _, b := range builtins() {
		entries = append(entries, b.entry())
	}
	return entries
}

// Builtin makes the set that spec names, such as "co2" or "sine(rows=200,noise=0.1,seed=1)". The same spec
// gives the same table on every machine. Its default response is its last column and its inputs are the rest,
// but for those of a second view or signal.
func Builtin(spec string) (*Table, Entry, error) {
	name, args, open := strings.Cut(strings.TrimSpace(spec), "(")
	var names []string
	for _, b := range builtins() {
		if !strings.EqualFold(b.Name, strings.TrimSpace(name)) {
			names = append(names, b.Name)
			continue
		}
		args, closed := strings.CutSuffix(args, ")")
		if open && !closed {
			return nil, Entry{}, fmt.Errorf("%q lacks its closing bracket", spec)
		}
		e := b.entry()
		t, err := b.table(e, args)
		if err != nil {
			return nil, Entry{}, err
		}
		e.Rows, t.Credit = t.Rows(), e.Credit
		t.opening = &Selection{Y: len(t.Columns) - 1}
		inputs := t.opening.Y
		if b.drawing != nil {
			inputs = b.drawing.inputs
		}
		for i := range inputs {
			t.opening.X = append(t.opening.X, i)
		}
		return t, e, nil
	}
	return nil, Entry{}, fmt.Errorf("%w: %q is not one of %s", ErrUnknown, name, strings.Join(names, ", "))
}
