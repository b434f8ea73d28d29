package kernel

// Traits are what may be assumed of a kernel. The solver's type of that name explains the fields.
type Traits struct{ Stationary, Length, Linear, Tied, Native bool }

// ofDistance are the traits of most kernels with a width.
var ofDistance = Traits{Stationary: true, Length: true}

func (c call) traits() Traits {
	t := c.family.traits
	t.Length = t.Length && c.followsWidth()
	return t
}

func (j joined) traits() Traits {
	all := Traits{Stationary: true}
	for _, term := range j.terms {
		t := term.traits()
		all.Stationary, all.Tied, all.Native = all.Stationary && t.Stationary, all.Tied || t.Tied, all.Native || t.Native
	}
	return all
}

func (l limited) traits() Traits {
	t := l.Term.traits()
	t.Linear, t.Tied = false, true
	return t
}

func (n normalization) traits() Traits {
	t := n.Term.traits()
	t.Linear = false
	return t
}

func (constant) traits() Traits { return Traits{Stationary: true} }

// TraitsOf returns the traits of a term's kernel.
func TraitsOf(t Term) Traits { return t.traits() }
