package view

import (
	"fmt"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model"
	"regpath/tui/internal/figure"
)

// This file holds what the spectrum view's pages of components share.

// A leaf is what one such page has to show.
type leaf struct {
	main, strip []figure.Panel
	words       string
	notes       []datasets.Note
	readings    []figure.Reading
	// absent says why there is no picture. With neither, it is on its way.
	absent error
}

func componentsPage(s State) figure.Page {
	method := s.Settings.Components.Method
	topic := [...]struct {
		title string
		draw  func(State) leaf
	}{
		model.PCA: {"Kernel PCA", pcaLeaf},
		model.LDA: {"Kernel LDA", ldaLeaf},
		model.CCA: {"Kernel CCA", ccaLeaf},
		model.ICA: {"Kernel ICA", icaLeaf},
	}[method]
	l := topic.draw(s)
	words := figure.Prose{Title: fmt.Sprintf("%d/%d %s", method+1, model.ICA+1, topic.title), Aside: methods(method)}
	if l.absent != nil {
		words.Paragraphs = []figure.Cell{{Text: sentence(l.absent.Error()), Role: figure.Score}}
	}
	for _, note := range l.notes {
		cell := figure.Cell{Text: sentence(strings.ReplaceAll(note.Text, "gamma", "γ")), Role: figure.Muted}
		if note.Warning {
			cell.Role = figure.Score
		}
		words.Paragraphs = append(words.Paragraphs, cell)
	}
	words.Paragraphs = append(words.Paragraphs, figure.Cell{Text: l.words})
	absent := ""
	if l.main == nil {
		l.main = []figure.Panel{picardPanel(s)}
		if l.absent != nil {
			absent = l.absent.Error()
		}
	}
	hint := "[ and ] turn the page. C sets a width and γ that suit this page."
	if method == model.LDA {
		hint = "[ and ] turn the page. y takes the next response."
	}
	readout := dials(s)
	if method >= model.CCA {
		readout[1].Remark = "" // the width is not along the fit's input alone
	}
	return figure.Page{Main: l.main, Strip: append([]figure.Panel{words}, l.strip...), Readout: append(readout, l.readings...), Hint: hint, Absent: absent}
}

// methods names the pages, with the one on show in brackets.
func methods(shown model.ComponentMethod) string {
	names := []string{"modes"}
	for method := model.PCA; method <= model.ICA; method++ {
		names = append(names, method.String())
	}
	names[shown] = "[" + names[shown] + "]"
	return strings.Join(names, " ")
}

// selectedComponent returns the index of the component under the cursor. PCA and LDA always show the first, and it picks the other.
func selectedComponent(s State) int {
	switch s.Settings.Components.Method {
	case model.PCA:
		return min(max(s.Settings.Cursor, 2), s.Traits.Rank) - 1
	case model.LDA:
		if plane, _ := s.Discriminants(); plane != nil {
			return min(max(s.Settings.Cursor, 2), len(plane.Values)) - 1
		}
	case model.CCA:
		if c, _ := s.Canonical(s.Settings.Components.With); c != nil {
			return s.cursor(len(c.Values))
		}
	default:
	}
	return -1
}

// spanOf returns an axis that holds all of some lists.
func spanOf(label string, margin float64, lists ...[]float64) figure.Axis {
	all := slices.Concat(lists...)
	axis := figure.Span(slices.Min(all), slices.Max(all), margin)
	axis.Label = label
	return axis
}

func componentName(k int) string { return fmt.Sprint("c", k+1) }
