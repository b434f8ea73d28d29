package kernel

import "regpath/solver/internal/markov"

// Split parts a kernel on one input into those of its terms that are Markov processes, and the sum of the rest, which is nil if there is none.
func Split(k Kernel) (processes []markov.Process, rest Kernel) {
	var others []Kernel
	for _, term := range partsOf(k, plus) {
		if process, ok := processOf(term); ok {
			processes = append(processes, process)
		} else {
			others = append(others, term)
		}
	}
	if others == nil {
		return processes, nil
	}
	if b, ok := k.(bound); ok { // which holds their checks on the rows
		return processes, bound{Sum(others...), b.binding}
	}
	return processes, Sum(others...)
}

// partsOf returns the terms of a sum or the factors of a product, however they are nested.
func partsOf(k Kernel, op connective) (parts []Kernel) {
	if b, ok := k.(bound); ok {
		k = b.Kernel
	}
	c, ok := k.(*combination)
	if !ok || c.op != op && len(c.parts) > 1 {
		return []Kernel{k}
	}
	for _, part := range c.parts {
		parts = append(parts, partsOf(part, op)...)
	}
	return parts
}

func processOf(term Kernel) (markov.Process, bool) {
	p := markov.Process{Weight: 1}
	for _, factor := range partsOf(term, times) {
		r, _ := factor.(radial)
		if weight, ok := factor.(constant); ok {
			p.Weight *= float64(weight)
		} else if order, ok := r.profile.(halfOrder); ok && p.States == 0 {
			p.States, p.Rate = int(order)+1, r.scale()
		} else {
			return p, false
		}
	}
	return p, p.States > 0
}
