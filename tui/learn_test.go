package tui

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"regpath/model"
)

// pump runs the jobs as the program does, so that the explorer sees each end.
func (u user) pump(jobs []*model.Job) user {
	for len(jobs) > 0 {
		job := jobs[0]
		if jobs = jobs[1:]; job.Run() {
			u.finish(job)
		}
		jobs = append(jobs, u.exploration.Jobs()...)
	}
	return u
}

func TestALearningIsAnnouncedAndCanBeUndoneAndRunAgain(t *testing.T) {
	s := model.Settings{Data: "friedman(rows=80)", Auto: model.AutoIfOpen}
	d, err := model.Load(t.Context(), model.World{}, s)
	if err != nil {
		t.Fatal(err)
	}
	e := model.Explore(t.Context(), model.World{}, d, s)
	u := user{New(e, terminal(termenv.Ascii)), t}
	jobs := e.Jobs()
	u.Update(tea.WindowSizeMsg{Width: 100, Height: 30})
	if u.pump(jobs); !strings.Contains(u.message.Text, "learned a width for each input") {
		t.Fatalf("the message is %q", u.message.Text)
	}
	learned := strings.Join(e.Settings().Args(), " ")
	u.press("u").has("friedman(rows=80) --width auto").press("W").has(learned).press("u").has("friedman(rows=80) --width auto")
}

func TestTheEffectsViewSelectsEnlargesAndWidens(t *testing.T) {
	const start = "friedman(rows=80) --width 4 --gamma 0.001 --view effects"
	u := sitDown(t, nil, start).sees("›x4", "importance")
	u.press("]", "[", "enter").has(start+" --along x4 --cursor 4").sees("partial residuals", "slope", "with x")
	u.press("enter", "+").has("friedman(rows=80) --widths x4=1.5 --width 4 --gamma 0.001 --view effects --cursor 4").sees("1.5 relative")
	before := u.screen()
	if u.press("shift+right").screen() == before {
		t.Error("the effects do not move with γ")
	}
}

func TestTheFitViewOfSeveralInputsShowsEffects(t *testing.T) {
	sitDown(t, nil, "friedman(rows=80) --width 4").sees("x4 ", "%").press("]").sees("by x")
	sitDown(t, nil, "friedman(rows=80) --width 4 --units 5 --gamma 0.01").sees("x4 ", "slope")
}

func TestTheFirstScreenSaysThatTheResponseIsAGuess(t *testing.T) {
	table := "a,b,c\n"
	for i := range 40 {
		a, b := float64(i*7%41)/10, float64(i*13%41)/10
		table += fmt.Sprintf("%v,%v,%v\n", a, b, a*a+b/100)
	}
	w, s := model.World{Files: fstest.MapFS{"t": {Data: []byte(table)}}}, model.Settings{Data: "t"}
	d, err := model.Load(t.Context(), w, s)
	if err != nil {
		t.Fatal(err)
	}
	e := model.Explore(t.Context(), w, d, s)
	u := user{New(e, terminal(termenv.Ascii)), t}
	jobs := e.Jobs()
	u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	if u.pump(jobs).sees("response guessed: y changes it").message.Text == "" {
		t.Error("the learning said nothing")
	}
	if strings.Contains(u.press("y").screen(), "guessed") {
		t.Error("a chosen response is called a guess")
	}
}

func TestALearningDoesNotCoverAWarningOnTheData(t *testing.T) {
	table := "date,sales\n"
	for i := range 36 {
		table += fmt.Sprintf("%d-%02d-01,%d\n", 2020+i/12, 1+i%12, 100+i+i*i%5)
	}
	w := model.World{Stdin: strings.NewReader(strings.Replace(table, "2021-03", "2121-03", 1))}
	s := model.Settings{Data: "-", Auto: model.AutoIfOpen}
	d, err := model.Load(t.Context(), w, s)
	if err != nil {
		t.Fatal(err)
	}
	e := model.Explore(t.Context(), w, d, s)
	u := user{New(e, terminal(termenv.Ascii)), t}
	jobs := e.Jobs()
	u.Update(tea.WindowSizeMsg{Width: 100, Height: 30})
	u.pump(jobs).sees("left out line 16")
}
