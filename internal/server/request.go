package server

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/ssh"
	"github.com/spf13/pflag"

	"regpath/model"
)

// A verb may lead a visitor's command. Without one, the explorer opens.
type verb string

const (
	tourVerb   verb = "tour"
	showVerb   verb = "show"
	helpVerb   verb = "help"
	followVerb verb = "follow"
)

func isVerb(word string) bool {
	return slices.Contains([]verb{tourVerb, showVerb, helpVerb, followVerb}, verb(word))
}

// A request is what a visitor asks for.
type request struct {
	verb     verb
	settings model.Settings
	// size is that of a still frame, or zero.
	size ssh.Window
	// bare is whether it names nothing at all.
	bare bool
	// lesson and step are a tour's.
	lesson string
	step   int
	// command is nil unless one is named. args are its words, or the state that a tour opens on.
	command *Command
	args    []string
}

// A UsageError is a fault in a visitor's command.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

// parse reads a command of the form [regpath] [VERB] [DATA] [FLAGS], from a visitor who joined at an address.
func (s *Server) parse(line string, at Address) (r request, err error) {
	words, err := model.SplitArgs(line)
	if err != nil {
		return r, err
	}
	if len(words) > 0 && words[0] == software {
		words = words[1:]
	}
	switch words = rejoinKernel(words); {
	case len(words) == 0:
		r.bare = true
	case isVerb(words[0]):
		r.verb, words = verb(words[0]), words[1:]
	case s.commandNamed(words[0]) != nil:
		return request{command: s.commandNamed(words[0]), args: words[1:]}, nil
	}
	if dash := slices.Index(words, "--"); r.verb == tourVerb && dash >= 0 {
		words, r.args = words[:dash], words[dash+1:]
	}
	flags := r.flags(s.config.Limits)
	switch err := flags.Parse(words); {
	case errors.Is(err, pflag.ErrHelp):
		return request{verb: helpVerb}, nil
	case err != nil:
		return r, fmt.Errorf("%w; see %s", err, at.Command(string(helpVerb)))
	case r.verb == followVerb && flags.NArg() > 0:
		return r, errors.New("follow takes no DATA; the presenter chooses it")
	case r.verb == tourVerb && flags.NArg() > 1:
		return r, fmt.Errorf("expected one lesson, but got %q; a lesson brings its own data", flags.Args())
	case r.verb == tourVerb:
		r.lesson = flags.Arg(0)
		return r, nil
	case flags.NArg() > 1:
		return r, fmt.Errorf(`expected one DATA, but got %q; this server runs no other programs, and a name with spaces needs two pairs of quotes, as in '"a b"'`, flags.Args())
	}
	r.settings.Data = s.resolve(flags.Arg(0))
	return r, r.settings.Check()
}

// flags returns the flags that fill in r.
func (r *request) flags(limits Limits) *pflag.FlagSet {
	flags, groups := pflag.NewFlagSet(software, pflag.ContinueOnError), r.settings.Flags()
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	if r.verb == tourVerb {
		flags.IntVar(&r.step, "step", 1, "")
	}
	if r.verb == tourVerb || r.verb == followVerb { // which bring their own state
		flags.AddFlag(groups.Display.Lookup("theme"))
		flags.AddFlag(groups.Display.Lookup("ascii"))
		return flags
	}
	for _, group := range []*pflag.FlagSet{groups.Columns, groups.Fitting, groups.Display, groups.Reading} {
		flags.AddFlagSet(group)
	}
	flags.Func("size", "a single frame's `COLUMNSxLINES` (default: the terminal's, or 120x40)", func(text string) error {
		columns, lines, _ := strings.Cut(text, "x")
		r.size.Width, _ = strconv.Atoi(columns)
		r.size.Height, _ = strconv.Atoi(lines)
		if r.size != limits.fit(r.size) {
			return fmt.Errorf("give columns and lines as in 120x40, up to %dx%d", limits.Width, limits.Height)
		}
		return nil
	})
	return flags
}

// resolve lets a quit line that was made at a desk, with a path in it, find the table of that name.
func (s *Server) resolve(data string) string {
	if base := path.Base(data); s.offers(base) {
		return base
	}
	return data
}

// rejoinKernel puts back together a kernel expression whose quotes ssh has taken off, as it does to a pasted quit line.
func rejoinKernel(words []string) []string {
	at := slices.Index(words, "--kernel") + 1
	for 0 < at && at < len(words)-1 && (words[at+1] == "+" || words[at+1] == "*" || strings.ContainsAny(words[at][max(len(words[at])-1, 0):], "+*,")) {
		words = slices.Replace(words, at, at+2, words[at]+" "+words[at+1])
	}
	return words
}
