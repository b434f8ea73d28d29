package fit

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Loss is what a fit pays for missing a row, as the value of a flag. The zero Loss is the square.
type Loss struct {
	objective *Objective
	delta     float64
}

// A Penalty is what γ multiplies, as the value of a flag. The zero Penalty is the squared norm in the kernel's space.
type Penalty struct {
	objective *Objective
	alpha     float64
}

const usualPenalty = "kernel"

// Loss returns the loss that chooses the objective, or the zero Loss.
func (o *Objective) Loss() Loss { return Loss{objective: o.chosenBy(LossFlag)} }

// Penalty returns the penalty that chooses the objective, or the zero Penalty.
func (o *Objective) Penalty() Penalty { return Penalty{o.chosenBy(PenaltyFlag), o.alpha} }

func (o *Objective) chosenBy(flag Flag) *Objective {
	if o.Flag != flag {
		return nil
	}
	return o
}

// names lists the values of a flag, after the usual one.
func (f Flag) names(usual string) []string {
	names := []string{usual}
	for _, o := range objectives {
		if o.Flag == f {
			names = append(names, o.Name)
		}
	}
	return names
}

// find returns the objective that a value of a flag names, which is nil for the usual one.
func (f Flag) find(usual, name string) (*Objective, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, o := range objectives {
		if o.Flag == f && o.Name == name {
			return o, nil
		}
	}
	if name != usual {
		return nil, fmt.Errorf("choose from %s", strings.Join(f.names(usual), ", "))
	}
	return nil, nil
}

// Name returns the loss' name, without its δ.
func (l Loss) Name() string { return cmp.Or(l.objective, &square).Name }

// With returns the loss with another δ. 0 leaves that to the data.
func (l Loss) With(delta float64) Loss { return Loss{l.objective, delta} }

// Type implements [pflag.Value].
func (Loss) Type() string { return strings.Join(LossFlag.names(square.Name), "|") }

// LossUsage lists the ways to spell a loss.
func LossUsage() string {
	names := LossNames(func(*Objective) bool { return true })
	for i, name := range names {
		if o, _ := LossFlag.find(square.Name, name); o != nil && o.bend != nil {
			names[i] += " or " + name + "(DELTA)"
		}
	}
	return strings.Join(names, ", ")
}

// String returns the loss as its flag takes it.
func (l Loss) String() string {
	if l.delta > 0 {
		return l.Name() + "(" + strconv.FormatFloat(l.delta, 'g', -1, 64) + ")"
	}
	return l.Name()
}

// Set reads a name, and any δ in brackets after it.
func (l *Loss) Set(text string) error {
	name, delta, called := parseCall(text)
	o, err := LossFlag.find(square.Name, name)
	switch {
	case err != nil:
		return err
	case !called:
	case o == nil || o.bend == nil:
		return fmt.Errorf("%s takes no number", name)
	case !(delta > 0) || math.IsInf(delta, 0):
		return fmt.Errorf("give a number above 0, as in %s(0.5)", o.Name)
	}
	*l = Loss{o, delta}
	return nil
}

// parseCall parts NAME(NUMBER), and reports whether there is a bracket. The number is 0 if not, and NaN if it cannot be read.
func parseCall(text string) (name string, number float64, called bool) {
	name, rest, called := strings.Cut(strings.TrimSpace(text), "(")
	inside, closed := strings.CutSuffix(rest, ")")
	number, err := strconv.ParseFloat(strings.TrimSpace(inside), 64)
	if called && (err != nil || !closed) {
		number = math.NaN()
	}
	return name, number, called
}

// OnInputs reports whether it is a penalty on the coefficients of the inputs, and so on a linear fit.
func (p Penalty) OnInputs() bool { return p.objective != nil && p.objective.alpha > 0 }

// Takes reports whether the penalty can go with a loss.
func (p Penalty) Takes(l Loss) bool {
	return p.objective == nil || l.objective == nil || p.OnInputs() && l.objective.smooth != nil
}

// Type implements [pflag.Value].
func (Penalty) Type() string { return strings.Join(PenaltyFlag.names(usualPenalty), "|") }

// String returns the penalty as its flag takes it.
func (p Penalty) String() string {
	switch {
	case p.objective == nil:
		return usualPenalty
	case p.objective.mixes:
		return p.objective.Name + "(" + strconv.FormatFloat(p.alpha, 'g', -1, 64) + ")"
	default:
		return p.objective.Name
	}
}

// Set reads a name, and any α in brackets after it.
func (p *Penalty) Set(text string) error {
	name, alpha, called := parseCall(text)
	o, err := PenaltyFlag.find(usualPenalty, name)
	switch {
	case err != nil:
		return err
	case !called:
		*p = cmp.Or(o, &square).Penalty()
	case o == nil || !o.mixes:
		return fmt.Errorf("%s takes no number; %s(0.5) does", name, elastic.Name)
	case !(0 <= alpha && alpha <= 1):
		return fmt.Errorf("the α (alpha) of %s must be a number from 0 to 1, as in %[1]s(0.5); 1 is the lasso and 0 is ridge", o.Name)
	default:
		*p = Penalty{o, math.Abs(alpha)}
	}
	return nil
}
