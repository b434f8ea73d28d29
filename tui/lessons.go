package tui

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"regpath/model"
	"regpath/model/data"
)

// This file reads lessons. docs/lessons.md has their format.

//go:embed lessons/*.txt
var builtinLessons embed.FS

// A Lesson is a list of steps, each a live state with some words on it. Explorers may share one.
type Lesson struct {
	name  string
	steps []lessonStep
}

type lessonStep struct {
	title, text string
	// key is the one to try, as it was written, and try says what for. Both may be empty.
	key, try string
	settings model.Settings
	// titleLine, stateLine and tryLine count from 1, and are 0 for what the step lacks.
	titleLine, stateLine, tryLine int
}

const (
	mostLessonBytes = 1 << 20
	// mostStepText is in characters. It leaves a picture at 80×24.
	mostStepText = 500
)

// BuiltinLesson returns "theory", "inverse", or "basics", which is also the lesson of no name.
func BuiltinLesson(name string) (*Lesson, error) {
	file, err := builtinLessons.Open("lessons/" + cmp.Or(name, "basics") + ".txt")
	if err != nil {
		return nil, fmt.Errorf("%s: no such lesson; the built-in ones are basics, theory and inverse", name)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return parseLesson(name, file)
}

// ReadLesson reads a lesson, and makes sure that each step's data and columns can be had in a world.
// locate turns a step's DATA into its name there. An error starts with the name and the faulty line.
func ReadLesson(ctx context.Context, w model.World, name string, r io.Reader, locate func(data string) string) (*Lesson, error) {
	l, err := parseLesson(name, r)
	if err != nil {
		return nil, err
	}
	var source *data.Source
	var opened model.Settings
	for i := range l.steps {
		s := &l.steps[i].settings
		s.Data = locate(s.Data)
		if source == nil || s.Data != opened.Data || !reflect.DeepEqual(s.Read, opened.Read) || !slices.Equal(s.Let, opened.Let) || !slices.Equal(s.Drop, opened.Drop) {
			source, err = model.Open(ctx, w, *s)
			opened = *s
		}
		if err == nil {
			_, err = model.Select(source, *s)
		}
		if err != nil {
			return nil, l.faultAt(l.steps[i].stateLine, err)
		}
	}
	return l, nil
}

// Name returns the name that the lesson was asked for by.
func (l *Lesson) Name() string { return l.name }

// Settings returns those of a step, counted from 1. If there are args, which are DATA and flags, it returns theirs instead.
func (l *Lesson) Settings(step int, args []string) (model.Settings, error) {
	switch {
	case step < 1 || step > len(l.steps):
		return model.Settings{}, fmt.Errorf("--step cannot be %d: the lesson has steps 1 to %d", step, len(l.steps))
	case len(args) > 0:
		return parseState(args)
	default:
		return l.steps[step-1].settings, nil
	}
}

func (l *Lesson) faultAt(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", l.name, line, err)
}

func parseLesson(name string, r io.Reader) (*Lesson, error) {
	content, err := io.ReadAll(io.LimitReader(r, mostLessonBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case len(content) > mostLessonBytes:
		return nil, fmt.Errorf("%s: it is over 1 MiB, which is too long for a lesson", name)
	}
	l := &Lesson{name: name}
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n") {
		if err := l.read(i+1, strings.TrimSpace(line)); err != nil {
			return nil, l.faultAt(i+1, err)
		}
	}
	if len(l.steps) == 0 {
		return nil, l.faultAt(1, errors.New(`there is no step; begin one with "# " and its title`))
	}
	table := newActions(true, true)
	for _, step := range l.steps {
		if step.stateLine == 0 {
			return nil, l.faultAt(step.titleLine, errors.New(`this step has no state; add a line such as "state: co2 --gamma 1e-4"`))
		}
		if err := step.checkKey(table); err != nil {
			return nil, l.faultAt(step.tryLine, err)
		}
	}
	return l, nil
}

// read takes in one line.
func (l *Lesson) read(number int, line string) error {
	title, titled := strings.CutPrefix(line, "#")
	switch title = strings.TrimSpace(strings.TrimLeft(title, "#")); {
	case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
		return errors.New("this is not text in UTF-8")
	case line == "" || strings.HasPrefix(line, "//"):
	case titled && title == "":
		return errors.New("a step needs a title after its #")
	case titled:
		l.steps = append(l.steps, lessonStep{title: title, titleLine: number})
	case len(l.steps) == 0:
		return errors.New(`a lesson begins with "# " and the title of its first step`)
	default:
		return l.steps[len(l.steps)-1].read(number, line)
	}
	return nil
}

func (s *lessonStep) read(number int, line string) error {
	label, rest, labelled := strings.Cut(line, ":")
	switch label = strings.ToLower(strings.TrimSpace(label)); {
	case labelled && (label == "state" && s.stateLine > 0 || label == "try" && s.tryLine > 0):
		return fmt.Errorf(`this step has a %s line already; begin the next step with "# " and its title`, label)
	case labelled && label == "state":
		args, err := model.SplitArgs(rest)
		if err == nil {
			s.settings, err = parseState(args)
		}
		s.stateLine = number
		return err
	case labelled && label == "try":
		s.key, s.try, _ = strings.Cut(strings.Join(strings.Fields(rest), " "), " ")
		s.tryLine = number
	case utf8.RuneCountInString(s.text+line) > mostStepText:
		return fmt.Errorf("this step's text passes %d characters, and would crowd out its picture; make it two steps", mostStepText)
	default:
		s.text = strings.Join(strings.Fields(s.text+" "+line), " ")
	}
	return nil
}

// parseState reads a quit line, with or without the program's name.
func parseState(args []string) (s model.Settings, err error) {
	if len(args) == 0 {
		return s, errors.New("the state is empty; give DATA and flags, as the explorer prints them when it quits")
	}
	if args[0] == "regpath" {
		args = args[1:]
	}
	flags := s.Flags().All()
	flags.SetOutput(io.Discard)
	switch err := flags.Parse(args); {
	case err != nil:
		return s, err
	case flags.NArg() > 1:
		return s, fmt.Errorf("expected one DATA, but got %q; quote what has spaces", flags.Args())
	case flags.Arg(0) == "-":
		return s, errors.New("a lesson cannot use standard input; name a file")
	}
	s.Data = cmp.Or(flags.Arg(0), "demo")
	return s, s.Check()
}

// pressed returns the step's key as Bubble Tea names it.
func (s lessonStep) pressed() string {
	return strings.NewReplacer("←", "left", "→", "right", "↑", "up", "↓", "down", "⇧", "shift+", "space", " ").Replace(s.key)
}

// checkKey refuses a key to try that would do nothing in the step's view.
func (s lessonStep) checkKey(table actions) error {
	switch _, _, works := table.In(s.settings.View).ForKey(s.pressed()); {
	case s.tryLine == 0:
		return nil
	case slices.Contains([]string{"enter", "backspace", "esc"}, s.key):
		return fmt.Errorf("%s moves through the lesson, so it cannot be the key to try", s.key)
	case !works:
		return fmt.Errorf(`%q is no key of the %v view; put the key first, as in "try: → raises γ"`, s.key, s.settings.View)
	}
	return nil
}
