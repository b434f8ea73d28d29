package solver

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Filter says how much of each mode a fit keeps. The zero Filter is Tikhonov's,
// λ/(λ+γ). For the others, leave-one-out is an estimate and there is no error
// bound. At γ = 0 they all give the pseudosolution.
//
// Its text is tikhonov, tsvd, cutoff, iterated(k), landweber or nu.
type Filter struct {
	method int // in methods
	order  int
}

// A method gives a mode's filter factor and its complement, each to full accuracy.
type method struct {
	name, definition string
	factors          func(m mode) (pass, stop float64)
	ordered          bool
	// steps is nil unless it is an iteration that γ stops.
	steps func(m mode) float64
}

// A mode is what a method may depend on.
type mode struct {
	lambda, top, gamma float64 // λ, λ₁ and γ > 0
	order              float64
}

const (
	maxOrder = 1_000_000
	// weightMethod stands outside the table: it is Tikhonov's method on other eigenvalues.
	weightMethod = -1
)

func methods() []method {
	return []method{
		{name: "tikhonov", definition: "λ/(λ+γ)", factors: tikhonov},
		{name: "tsvd", definition: "1 if λ ≥ γ, else 0", factors: truncation},
		{name: "cutoff", definition: "min(1, λ/γ)", factors: cutoff},
		{name: "iterated", definition: "1 − (γ/(λ+γ))^k", factors: iterated, ordered: true},
		{name: "landweber", definition: "1 − (1 − λ/λ₁)^(λ₁/γ)", factors: landweber, steps: landweberSteps},
		{name: "nu", definition: "1 − sin(nθ)/(n sin θ)", factors: nu, steps: nuSteps},
	}
}

func tikhonov(m mode) (pass, stop float64) {
	return m.lambda / (m.lambda + m.gamma), m.gamma / (m.lambda + m.gamma)
}

func truncation(m mode) (pass, stop float64) {
	if m.lambda >= m.gamma {
		return 1, 0
	}
	return 0, 1
}

func cutoff(m mode) (pass, stop float64) {
	return min(1, m.lambda/m.gamma), max(0, m.gamma-m.lambda) / m.gamma
}

// iterated is Tikhonov's method applied so many times to what it has left.
func iterated(m mode) (pass, stop float64) {
	logStop := -m.order * math.Log1p(m.lambda/m.gamma)
	return -math.Expm1(logStop), math.Exp(logStop)
}

// landweber is ⌈λ₁/γ⌉ steps of gradient descent, of length 1/λ₁.
func landweber(m mode) (pass, stop float64) {
	logStop := landweberSteps(m) * math.Log1p(-m.lambda/m.top)
	return -math.Expm1(logStop), math.Exp(logStop)
}

func landweberSteps(m mode) float64 { return max(math.Ceil(m.top/m.gamma), 1) }

// nu is ⌈√(λ₁/γ)⌉ steps of the ν-method at ν = ½. Its factors overshoot 1.
func nu(m mode) (pass, stop float64) {
	n, sine := 2*nuSteps(m)+1, math.Sqrt(m.lambda/m.top)
	stop = math.Sin(n*math.Asin(sine)) / (n * sine)
	return 1 - stop, stop
}

func nuSteps(m mode) float64 { return math.Ceil(math.Sqrt(min(m.top/m.gamma, math.MaxFloat64))) }

// Iterations returns the number of steps after which the spectrum's filter stops at γ.
// It reports false unless that is an iteration, as landweber and nu are.
func (s *Spectrum) Iterations(gamma float64) (float64, bool) {
	steps := s.filter.definition().steps
	switch {
	case steps == nil || s.Rank() == 0:
		return 0, false
	case gamma == 0:
		return math.Inf(1), true
	default:
		return steps(mode{top: s.strength(0), gamma: gamma}), true
	}
}

// Filters returns one filter of each kind, Tikhonov's first.
func Filters() []Filter {
	var filters []Filter
	for i, m := range methods() {
		filters = append(filters, Filter{method: i})
		if m.ordered {
			filters[i].order = 3
		}
	}
	return filters
}

// WeightPenalty returns the filter mλ²/(mλ² + γ). It gives the fit that penalizes
// the squared weights of the kernel units, γ·Σcᵢ², in place of the norm.
// It is an objective of its own, so [Filter.UnmarshalText] does not read it.
func WeightPenalty() Filter { return Filter{method: weightMethod} }

func (f Filter) definition() method {
	if f.method == weightMethod {
		return method{name: "l2", definition: "mλ²/(mλ²+γ)", factors: tikhonov}
	}
	return methods()[f.method]
}

// Definition returns the filter factor as a short formula.
func (f Filter) Definition() string { return f.definition().definition }

func (f Filter) String() string {
	if f.order > 0 {
		return fmt.Sprintf("%s(%d)", f.definition().name, f.order)
	}
	return f.definition().name
}

// MarshalText returns the filter's name.
func (f Filter) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText sets the filter from its name.
func (f *Filter) UnmarshalText(text []byte) error {
	name, rest, bracket := strings.Cut(strings.ToLower(strings.ReplaceAll(string(text), " ", "")), "(")
	var names []string
	for i, m := range methods() {
		names = append(names, m.name)
		if m.ordered {
			names[i] += "(k)"
		}
		if m.name != name {
			continue
		}
		number, closed := strings.CutSuffix(rest, ")")
		order, _ := strconv.Atoi(number)
		switch {
		case m.ordered && (!closed || order < 1 || order > maxOrder):
			return fmt.Errorf("give the number of steps, from 1 to %d, as in %s(3)", maxOrder, name)
		case !m.ordered && bracket:
			return fmt.Errorf("%s takes no argument", name)
		}
		*f = Filter{i, order}
		return nil
	}
	return fmt.Errorf("choose from %s", strings.Join(names, ", "))
}

// Filtered returns the same decomposition, to be read through another filter.
// It takes no time, and a [Probe] of either serves the fits of both.
func (s *Spectrum) Filtered(filter Filter) *Spectrum {
	if filter == s.filter {
		return s
	}
	other := *s
	other.filter = filter
	return &other
}

// strength returns what γ is compared with in mode j: λⱼ, or mλⱼ² under a penalty on the weights.
func (s *Spectrum) strength(j int) float64 {
	if s.filter.method == weightMethod {
		return float64(s.Rows()) * s.values[j] * s.values[j]
	}
	return s.values[j]
}

// factors returns the filter factors and their complements.
func (s *Spectrum) factors(gamma float64) (pass, stop []float64) {
	pass, stop = make([]float64, s.Rank()), make([]float64, s.Rank())
	factors := s.filter.definition().factors
	for j, lambda := range s.values {
		switch {
		case gamma > 0:
			pass[j], stop[j] = factors(mode{s.strength(j), s.strength(0), gamma, float64(s.filter.order)})
		case lambda > s.rounding.pseudoNull(s.Rows()):
			pass[j] = 1
		default:
			stop[j] = 1
		}
	}
	return pass, stop
}
