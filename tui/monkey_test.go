package tui

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
	"github.com/spf13/pflag"

	"regpath/model"
	"regpath/tui/internal/view"
)

var monkeys = flag.Int("monkeys", 5, "how many monkeys start in each view")

// A monkey uses an explorer at random. It runs the explorer's commands itself, in any
// order and between its keys, so that a seed gives the same races on every run.
type monkey struct {
	user
	random *rand.Rand
	world  model.World
	// due holds the commands that have not been run, and quit is whether one has ended the program.
	due  []tea.Cmd
	quit bool
	// trail says what it has done.
	trail []string
}

func monkeyWorld() model.World {
	files := awkward()
	files["mixed"] = &fstest.MapFile{Data: []byte("a,b,kind,\"c, d\",2\n1.5,9,u,2,1\n2,-7,v,5,\n4,8,u,4,3\n7,2,v,9,2\n8,3,u,7,5\n9,1,v,12,8\n,4,u,1,7\n")}
	return model.World{Files: files, Cache: model.NewCache(1 << 24)}
}

func TestAMonkeyInEveryView(t *testing.T) {
	lines := slices.Concat([]string{
		"sine(rows=30)", "mixed", "moons(rows=30)", "longley", "surface(rows=30)", "sine(rows=3)", "sine(rows=510)",
		"gram --kernel precomputed", "moons(rows=24) --loss hinge", "sine(rows=20) --penalty l1", "friedman(rows=20) --penalty lasso",
		"sine(rows=30) --holdout 0.2",
		"spirals(rows=36)", "spirals(rows=30) -x x1 --holdout 0.2", "sine(rows=30) --let k=floor(1.5*x) -x y -y k --classes true", "moons(rows=30) --loss logistic", "sine(rows=40) --sigma auto",
		"longley --loss poisson", "sine(rows=30) --loss huber --holdout 0.2", "mixed --weights a --by kind", "nile --loss poisson --ahead 5",
		"peaks(rows=20) --width 0.1", "deriv2(rows=12) --width 0.3 --nonnegative true", "longley --operator matrix",
	}, slices.Sorted(maps.Keys(awkward())))
	for i, v := range view.All() {
		for seed := range *monkeys {
			t.Run(fmt.Sprint(v.ID, "/", seed), func(t *testing.T) {
				t.Parallel()
				synctest.Test(t, func(t *testing.T) { // where timers take no time
					line := fmt.Sprint(lines[(i**monkeys+seed)%len(lines)], " --view ", v.ID)
					m := newMonkey(t, line, rand.New(rand.NewPCG(uint64(i), uint64(seed))))
					defer m.confess()
					for range 3 {
						for range 25 {
							m.act(v.ID)
							m.checkFlags()
						}
						m.checkAtRest()
						m.checkQuitLine()
					}
				})
			})
		}
	}
}

func TestAQTypedAheadIntoALineDoesNotQuit(t *testing.T) {
	for typed, quits := range map[string]bool{": q": false, "/ s q": false, "K q": false, "q": true, "right q": true, "g 1 enter q": true, ": ctrl+c": true} {
		synctest.Test(t, func(t *testing.T) {
			m := newMonkey(t, "sine(rows=30)", rand.New(rand.NewPCG(1, 1)))
			m.keys(strings.Fields(typed)...) // before the first picture
			if m.work(20_000); m.quit != quits {
				t.Errorf("after %s, quitting is %v", typed, m.quit)
			}
		})
	}
}

func TestTheModesOfALossDoNotDependOnTheWayThere(t *testing.T) {
	const line = "runge --width 0.38 --loss huber --view spectrum --gamma "
	modes := func(u user) []float64 {
		s, _ := view.StateOf(u.exploration)
		return s.Modes().Coefficients
	}
	direct, stepped := sitDown(t, nil, line+"0.0016"), sitDown(t, nil, line+"0.0017")
	if stepped.press("g", "ctrl+u", "0.0016", "enter"); !slices.Equal(modes(direct), modes(stepped)) {
		t.Errorf("the coefficients are %v, and after another γ %v", modes(direct), modes(stepped))
	}
}

func newMonkey(t *testing.T, line string, random *rand.Rand) *monkey {
	t.Helper()
	m, s := &monkey{random: random, world: monkeyWorld(), trail: []string{line}}, settingsOf(t, line)
	data, err := model.Load(t.Context(), m.world, s)
	if err != nil {
		t.Fatal(err)
	}
	m.world.MaxRows = max(data.Source.Rows(), 120) // which refuses the slow sets
	screen := terminal(oneOf(random, termenv.TrueColor, termenv.ANSI, termenv.Ascii))
	screen.Writer = desk{}
	m.user = user{New(model.Explore(t.Context(), m.world, data, s), screen), t}
	m.due = []tea.Cmd{m.Init()}
	m.send(tea.WindowSizeMsg{Width: 100, Height: 30})
	return m
}

func oneOf[T any](random *rand.Rand, all ...T) T { return all[random.IntN(len(all))] }

// confess tells what led to a failure or a panic.
func (m *monkey) confess() {
	cause := recover()
	if cause != nil || m.t.Failed() {
		m.t.Logf("after %s\nthe settings are %q", strings.Join(m.trail, " · "), m.exploration.Settings().Args())
	}
	if cause != nil {
		panic(cause)
	}
}

// send delivers a message, and draws as Bubble Tea would.
func (m *monkey) send(msg tea.Msg) {
	_, command := m.Update(msg)
	m.due = append(m.due, command)
	if m.failure != nil {
		m.t.Fatalf("the explorer failed: %#v", m.failure)
	}
	checkFrame(m.t, m.View(), m.Explorer.width, m.height)
}

func (m *monkey) keys(names ...string) {
	for _, name := range names {
		m.trail = append(m.trail, fmt.Sprintf("%q", name))
		m.send(keyNamed(name))
	}
}

// work runs at most so many commands, and reports whether that was all.
func (m *monkey) work(most int) bool {
	for range most {
		if m.due = slices.DeleteFunc(m.due, func(c tea.Cmd) bool { return c == nil }); len(m.due) == 0 {
			return true
		}
		i := m.random.IntN(len(m.due))
		command := m.due[i]
		m.due[i] = nil
		switch msg := command().(type) {
		case nil:
		case tea.BatchMsg:
			m.due = append(m.due, msg...)
		case tea.QuitMsg:
			m.quit = true
		default:
			m.send(msg)
		}
	}
	return false
}

func (m *monkey) act(home model.View) {
	switch roll := m.random.IntN(20); {
	case m.overlay != nil && roll < 16:
		m.answer()
	case roll < 11:
		if a := oneOf(m.random, m.actions.In(m.exploration.Settings().View)...); a.Name != "quit" {
			m.keys(oneOf(m.random, a.Keys...))
		}
	case roll < 15:
		m.click()
	case roll < 17:
		size := tea.WindowSizeMsg{Width: m.random.IntN(oneOf(m.random, 12, 140, 140)), Height: m.random.IntN(oneOf(m.random, 6, 45, 45))}
		m.trail = append(m.trail, fmt.Sprintf("%dx%d", size.Width, size.Height))
		m.send(size)
	case roll < 18:
		m.keys(oneOf(m.random, "enter", "esc", "backspace", "ctrl+z"))
	default:
		if a, _ := m.actions.Named("view"); int(home) < len(a.Keys) {
			m.keys(a.Keys[home])
		}
	}
	most := oneOf(m.random, 0, 3, 10, 100, 100)
	m.trail = append(m.trail, fmt.Sprint("work ", most))
	m.work(most)
}

// answer types into a prompt or a picker.
func (m *monkey) answer() {
	if m.random.IntN(2) == 0 {
		m.keys(oneOf(m.random, "0", "0.3", "2", "3", "-1", "1e-300", "1e300", "NaN", "auto", "none", "last:2", "y", "温", "mixed", "linear", "poly(9)"))
	} else {
		for range m.random.IntN(8) {
			m.keys(oneOf(m.random, "down", "down", "down", "up", "tab"))
		}
	}
	m.keys("enter")
}

func (m *monkey) click() {
	event := tea.MouseMsg{Button: oneOf(m.random, tea.MouseButtonLeft, tea.MouseButtonLeft, tea.MouseButtonRight, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown)}
	for _, event.Action = range []tea.MouseAction{tea.MouseActionPress, tea.MouseActionMotion, tea.MouseActionRelease}[:1+m.random.IntN(3)] {
		event.X, event.Y = m.random.IntN(m.Explorer.width+2), m.random.IntN(m.height+2)
		m.trail = append(m.trail, fmt.Sprintf("%v at %d,%d", event, event.X, event.Y))
		m.send(event)
		m.work(oneOf(m.random, 0, 100))
	}
}

// checkAtRest checks that the work ends, in a picture of what was asked for, and that keys are heeded then.
func (m *monkey) checkAtRest() {
	const plenty = 20_000
	if !m.work(plenty) {
		m.t.Fatal("the work does not end")
	}
	m.keys("esc", "esc")
	rests, e := m.work(plenty), m.exploration
	if _, current := e.Held(); !rests || !current || e.Busy() || e.State().Stale || e.State().Traits.Preview {
		m.t.Fatalf("the picture is not the one asked for:\n%s", m.screen())
	}
	if m.quit || m.typedAhead != nil || m.overlay != nil || m.tour != nil || m.player.before != nil || len(m.writing) > 0 {
		m.t.Fatalf("it has quit or is stuck: quit %v, keys put off %v, overlay %T, tour %v, playing %v, writing %v",
			m.quit, m.typedAhead, m.overlay, m.tour != nil, m.player.before != nil, m.writing)
	}
}

// checkFlags checks that the quit line would spell every setting.
func (m *monkey) checkFlags() {
	held, _ := m.exploration.Held()
	again := parse(m.t, held.Args())
	if held.Auto == model.AutoIfOpen { // which the explorer starts from, and no flag spells
		again.Auto = held.Auto
	}
	if held.Learned() { // the line names the columns that were learned; its frame shows whether rightly
		again.X, again.Y = held.X, held.Y
	}
	spelled := func(s model.Settings) string {
		exported, _, _ := strings.Cut(fmt.Sprintf("%+v", s), " namedKernel:")
		return exported
	}
	if want, got := spelled(held), spelled(again); got != want {
		m.t.Fatalf("%q gives\n%s\nin place of\n%s", held.Args(), got, want)
	}
}

// checkQuitLine quits, checks that the line gives the same fit and the same frame, and sits down again.
func (m *monkey) checkQuitLine() {
	if m.keys("q"); !m.work(10) || !m.quit {
		m.t.Fatal("q does not quit")
	}
	held, _ := m.exploration.Held()
	again := exploreFrom(m.t, m.world, parse(m.t, held.Args()))
	was, is := m.exploration.State(), again.State()
	for i, pair := range [][2]float64{{was.Gamma, is.Gamma}, {was.Width, is.Width}, {was.DF, is.DF}} {
		if math.Abs(pair[0]-pair[1]) > 1e-6*math.Abs(pair[0]) {
			m.t.Errorf("%q changes %s from %v to %v", held.Args(), []string{"γ", "the width", "df"}[i], pair[0], pair[1])
		}
	}
	m.exploration.Set(held) // after which the width is no longer marked as chosen
	if err := Finish(m.exploration, nil); err != nil {
		m.t.Fatal(err)
	}
	want, got := Frame(m.exploration, terminal(termenv.Ascii), 120, 40), Frame(again, terminal(termenv.Ascii), 120, 40)
	if held.Learned() { // only the first tells of a learning, at its head, at its foot and in the error on new rows
		middle := func(frame string) (charts string) {
			for _, line := range strings.Split(frame, "\n")[2:20] {
				charts += fmt.Sprintf("%-90.90s\n", line)
			}
			return charts
		}
		want, got = middle(want), middle(got)
	}
	if got != want {
		m.t.Errorf("%q gives\n%s\nin place of\n%s", held.Args(), got, want)
	}
	m.exploration.Watch(m.painter.look)
	m.quit = false
}

// parse reads a command line.
func parse(t *testing.T, args []string) (s model.Settings) {
	t.Helper()
	flags, groups := pflag.NewFlagSet("", pflag.ContinueOnError), s.Flags()
	for _, group := range []*pflag.FlagSet{groups.Columns, groups.Fitting, groups.Display, groups.Reading} {
		flags.AddFlagSet(group)
	}
	err := flags.Parse(args)
	if err = cmp.Or(err, s.Check()); err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	s.Data = flags.Arg(0)
	return s
}
