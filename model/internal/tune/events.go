package tune

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/data"
	"regpath/solver"
)

// This file allows for what a series does that its kernel cannot explain: wild rows, shifts of level, and calendar effects.

// eventRounds is how often they are looked for. The first kernel was learned with them in the data, and may hide some.
const eventRounds = 2

// An eventKind is what an event is taken for.
type eventKind uint8

const (
	wildRows eventKind = iota
	levelShift
	calendarEffect
)

// An event is one that was found.
type event struct {
	kind eventKind
	// rows holds their numbers in the table, rising. Of a shift it has only the first at the new level.
	rows []int
	// condition holds at the rows that it affects, and name says which those are. Wild rows have neither.
	condition, name string
	// size is on the scale that is fitted, and t is its statistic in robust deviations.
	size, t float64
	// first is its first row's place in time. support holds the numbers of the first few rows that bear a shift out.
	first   int
	support []int
}

func (e event) same(other event) bool {
	return e.kind == other.kind && slices.Equal(e.rows, other.rows)
}

// An eventList holds the strongest first.
type eventList []event

func (list eventList) of(kind eventKind) eventList {
	return slices.DeleteFunc(slices.Clone(list), func(e event) bool { return e.kind != kind })
}

// rows returns those of all the events, rising.
func (list eventList) rows() (rows []int) {
	for _, e := range list {
		rows = append(rows, e.rows...)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// apartFrom returns the events that are in only one of two lists.
func (list eventList) apartFrom(other eventList) (apart eventList) {
	both := slices.Concat(list, other)
	for i, e := range both {
		if !slices.ContainsFunc(both[:i], e.same) && !slices.ContainsFunc(both[i+1:], e.same) {
			apart = append(apart, e)
		}
	}
	return apart
}

// spellable returns the list without those of its last events that a kernel's formula has no room for.
func (list eventList) spellable() eventList {
	room := expr.MaxText / 2
	return slices.DeleteFunc(list, func(e event) bool {
		room -= len(e.condition)
		return room < 0 && e.condition != ""
	})
}

// terms returns one whose features are the shifts, and one for the calendar effects, as far as there are any.
func (list eventList) terms() (terms []term) {
	const mostNamed = 2
	for _, kind := range []struct {
		events eventList
		role   role
		plural string
	}{{list.of(levelShift), shifts, "shifts of level"}, {list.of(calendarEffect), calendarEffects, "calendar effects"}} {
		var conditions, names []string
		for _, e := range kind.events {
			conditions, names = append(conditions, e.condition), append(names, e.name)
		}
		if len(names) > mostNamed {
			names = []string{fmt.Sprintf("%d %s", len(names), kind.plural)}
		}
		if conditions != nil {
			family := "features(" + strings.Join(conditions, ", ") + ")"
			terms = append(terms, term{role: kind.role, name: strings.Join(names, " + "), family: family, weight: about(1, 3)})
		}
	}
	return terms
}

// rule reports whether the events make up a third or more of the squared error of so many rows.
func (list eventList) rule(rows int) bool {
	var squares float64
	for _, e := range list {
		squares += e.t * e.t
	}
	return squares > float64(rows)/2
}

// latestRows returns the last few rows along a time, as if they were wild. A kernel that was learned with them could bend to fit them.
func latestRows(d *data.Data, time int) eventList {
	order := d.Inputs[time].Order()
	latest := event{kind: wildRows}
	for _, row := range order[len(order)-min(thinShift, d.Rows()/8):] {
		latest.rows = append(latest.rows, d.RowNumber(row))
	}
	return eventList{latest}
}

// leavesOutWild reports whether a series of so many rows is fitted without its wild ones. Otherwise it keeps them, under a robust loss.
func (t Learning) leavesOutWild(rows int) bool { return t.Forecasting || rows > solver.UncappedRows }

// allowsFor reports whether some wild rows are to be discounted, in one way or the other.
func (t Learning) allowsFor(wild eventList, rows int) bool {
	return t.Open.Discount && (t.Forecasting || t.Open.Loss && t.Objective == nil && wild.rule(rows))
}

// doubts warns of the shifts that few rows bear out.
func (list eventList) doubts() (notes []datasets.Note) {
	for _, e := range list.of(levelShift) {
		if len(e.support) <= thinShift {
			var rows data.Rows
			notes = append(notes, data.Warning("%s rests on only %d rows; if it will not last, give --discount %v", e.name, len(e.support), new(rows.With(e.support)))...)
		}
	}
	return notes
}

// revise returns the winner now that some events have come or gone. If they ruled the error, it is searched for afresh.
func (l *learner) revise(ctx context.Context, was candidate, changed eventList) candidate {
	if changed.rule(l.data.Rows()) {
		return l.search(ctx)
	}
	was = was.without(term{role: shifts}).without(term{role: calendarEffects})
	for _, t := range l.events.terms() {
		was = was.with(t)
	}
	return l.tune(ctx, l.few, was, moreSteps)
}

// without returns the data without the rows of some numbers.
func without(d *data.Data, numbers []int) *data.Data {
	if numbers == nil {
		return d
	}
	kept := d.Subset(slices.DeleteFunc(data.Spread(d.Rows(), d.Rows()), func(i int) bool {
		_, gone := slices.BinarySearch(numbers, d.RowNumber(i))
		return gone
	}))
	return kept.WithResponse(kept.Response.Values) // which has a range of its own
}
