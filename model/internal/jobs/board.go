package jobs

import (
	"maps"
	"reflect"
)

// A Board has a slot for each type of task, made when it is first looked for. The zero Board is empty.
type Board struct {
	slots map[reflect.Type]*posted
}

type posted struct {
	slot  any // a *Slot for the type
	round int // of the latest plan that looked for it
}

// SlotFor returns the board's slot for tasks of a type.
func SlotFor[T Task[V], V any](b *Board, q *Queue) *Slot[T, V] {
	if b.slots == nil {
		b.slots = map[reflect.Type]*posted{}
	}
	p := b.slots[reflect.TypeFor[T]()]
	if p == nil {
		p = &posted{slot: new(Slot[T, V])}
		b.slots[reflect.TypeFor[T]()] = p
	}
	p.round = q.round
	return p.slot.(*Slot[T, V])
}

// Prune drops the slots that neither this plan nor the last has looked for, and with them whatever they keep alive.
func (b *Board) Prune(q *Queue) {
	maps.DeleteFunc(b.slots, func(_ reflect.Type, p *posted) bool { return p.round < q.round-1 })
}
