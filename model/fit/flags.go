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
type Penalty struct{ objective *Objective }

const usualPenalty = "kernel"

// Loss returns the loss that chooses the objective, or the zero Loss.
func (o *Objective) Loss() Loss { return Loss{objective: o.chosenBy(LossFlag)} }

// Penalty returns the penalty that chooses the objective, or the zero Penalty.
func (o *Objective) Penalty() Penalty { return Penalty{o.chosenBy(PenaltyFlag)} }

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
	name, rest, called := strings.Cut(strings.TrimSpace(text), "(")
	o, err := LossFlag.find(square.Name, name)
	if err != nil {
		return err
	}
	number, closed := strings.CutSuffix(rest, ")")
	delta, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case !called:
	case o == nil || o.bend == nil:
		return fmt.Errorf("%s takes no number", name)
	case !closed || !(delta > 0) || math.IsInf(delta, 0):
		return fmt.Errorf("give a number above 0, as in %s(0.5)", o.Name)
	}
	*l = Loss{o, delta}
	return nil
}

// Type implements [pflag.Value].
func (Penalty) Type() string { return strings.Join(PenaltyFlag.names(usualPenalty), "|") }

// String returns the penalty's name.
func (p Penalty) String() string {
	if p.objective == nil {
		return usualPenalty
	}
	return p.objective.Name
}

// Set reads a name.
func (p *Penalty) Set(name string) error {
	o, err := PenaltyFlag.find(usualPenalty, name)
	if err == nil {
		p.objective = o
	}
	return err
}
