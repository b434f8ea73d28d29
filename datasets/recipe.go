package datasets

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	maxGeneratedRows = 10_000_000
	maxNoise         = 1e6
)

// A Recipe is a synthetic set's name and arguments.
type Recipe struct {
	Name  string
	Rows  int
	Noise float64
	Seed  uint64
	// Formula is the expression of the set called formula.
	Formula string
}

// RecipeOf returns the recipe in a spec for [Builtin], with the defaults filled in.
// It reports false unless the spec is that of a synthetic set.
func RecipeOf(spec string) (Recipe, bool) {
	name, args, _ := strings.Cut(strings.TrimSpace(spec), "(")
	for _, b := range builtins() {
		if g, synthetic := b.source.(generator); synthetic && strings.EqualFold(b.Name, strings.TrimSpace(name)) {
			p, err := g.recipe(b.Entry, strings.TrimSuffix(args, ")"))
			return p, err == nil
		}
	}
	return Recipe{}, false
}

// String returns the recipe as a spec for [Builtin], without the arguments that are at their defaults.
func (p Recipe) String() string {
	usual, _ := RecipeOf(p.Name)
	var args []string
	if p.Formula != usual.Formula {
		args = append(args, p.Formula)
	}
	if p.Rows != usual.Rows {
		args = append(args, fmt.Sprint("rows=", p.Rows))
	}
	if p.Noise != usual.Noise {
		args = append(args, fmt.Sprint("noise=", p.Noise))
	}
	if p.Seed != usual.Seed {
		args = append(args, fmt.Sprint("seed=", p.Seed))
	}
	if args == nil {
		return p.Name
	}
	return p.Name + "(" + strings.Join(args, ",") + ")"
}

func (g generator) recipe(e Entry, args string) (Recipe, error) {
	p := Recipe{Name: e.Name, Rows: e.Rows, Noise: g.noise, Seed: 1}
	if g.written {
		p.Formula, args = cutFormula(args)
	}
	for arg := range strings.SplitSeq(args, ",") {
		if err := p.set(arg); err != nil {
			return p, fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	return p, nil
}

func (p *Recipe) set(arg string) error {
	key, value, _ := strings.Cut(arg, "=")
	value = strings.TrimSpace(value)
	var err error
	switch strings.ToLower(strings.TrimSpace(key)) {
	case "rows":
		if p.Rows, err = strconv.Atoi(value); err != nil || p.Rows < 2 || p.Rows > maxGeneratedRows {
			return fmt.Errorf("rows must be a whole number from 2 to %d, not %q", maxGeneratedRows, value)
		}
	case "noise":
		if p.Noise, err = strconv.ParseFloat(value, 64); err != nil || math.IsNaN(p.Noise) || p.Noise < 0 || p.Noise > maxNoise {
			return fmt.Errorf("noise must be a number from 0 to %g, not %q", maxNoise, value)
		}
	case "seed":
		if p.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
			return fmt.Errorf("seed must be a whole number from 0 up, not %q", value)
		}
	default:
		if strings.TrimSpace(arg) != "" {
			return fmt.Errorf("unknown argument %q: the arguments are rows=N, noise=SD and seed=N", arg)
		}
	}
	return nil
}
