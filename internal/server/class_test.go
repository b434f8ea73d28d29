package server

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"regpath/model"
	"regpath/model/data"
	"regpath/tui"
)

const lecture = "nile --width 1 --gamma 0.001"

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func keysFile(t *testing.T, key gossh.Signer) string {
	t.Helper()
	return writeFile(t, "keys", string(gossh.MarshalAuthorizedKey(key.PublicKey())))
}

// serveClass returns a server as its visitors find it, and as its presenter does.
func serveClass(t *testing.T, changes ...func(*Config)) (f, presenter *fixture) {
	t.Helper()
	key := newKey(t)
	f = serve(t, func(c *Config) {
		c.PresenterKeys = keysFile(t, key)
		for _, change := range changes {
			change(c)
		}
	})
	return f, f.as(Presenter, key)
}

func (v *visitor) seesGamma(gamma string) {
	v.t.Helper()
	v.until(v.t, "γ "+gamma, regexp.MustCompile(`(γ|gamma) +`+regexp.QuoteMeta(gamma)+`\s`).MatchString)
}

func TestFollowersSeeThePresenterAtTheirOwnSizeAndColours(t *testing.T) {
	f, presenter := serveClass(t)
	early := f.joinWith("follow", "vt100", 80, 24)
	early.sees("waiting for the presenter")
	p := presenter.join(lecture + " --theme light")
	early.sees("100 rows")
	p.sees("presenting to 1")
	late := f.joinWith("follow", "xterm-256color", 140, 40)
	p.sees("presenting to 2")

	p.press("L2")
	for _, v := range []*visitor{early, late} {
		v.sees("[2 Spectrum]")
		v.seesGamma("0.01")
		v.sees("following")
	}
	early.fills(80, 24)
	late.fills(140, 40)
	if strings.ContainsFunc(early.all(), func(r rune) bool { return r > '~' }) || strings.Contains(early.all(), "38;") || !strings.Contains(late.all(), "38;5;") {
		t.Error("the followers do not have their own colours and characters")
	}
	late.press("q")
	late.ends(0, "-p 2222 example.org nile --width 1 --gamma 0.01 --view spectrum\r")
	p.sees("presenting to 1")
	p.press("q")
	p.ends(0, "presenter@example.org nile")
}

func TestAFollowerLeavesAndRejoins(t *testing.T) {
	f, presenter := serveClass(t)
	p, v, other := presenter.join(lecture), f.join("follow"), f.join("follow")
	p.sees("presenting to 2")
	v.seesGamma("1e-3")
	v.press("L")
	v.sees("you are following")

	v.press("GHH")
	v.seesGamma("1e-5")
	p.sees("presenting to 1")
	p.press("L")
	other.seesGamma("0.01")
	v.press("H")
	v.seesGamma("1e-6")

	v.press("J")
	v.seesGamma("0.01")
	p.sees("presenting to 2")
	p.press("L")
	v.seesGamma("0.1")
	v.press("Gu")
	v.seesGamma("1e-6")
}

func TestAPresenterWhoDropsComesBackToTheSamePlace(t *testing.T) {
	f, presenter := serveClass(t)
	p, v := presenter.join("tour --step 3"), f.join("follow")
	v.sees("Filter factors")
	p.press("L")
	v.seesGamma("0.01")
	must(t, p.client.Close())
	v.sees("waiting for the presenter")
	v.press("L")
	v.seesGamma("0.1")

	p = presenter.join("")
	p.sees("presenting to 1")
	p.sees("Filter factors")
	v.seesGamma("0.01")
	p.press("\r")
	v.sees("Eigenfunctions")
	f.stop()
	poll(t, "the class to be empty", func() bool { return !running("tui.(*member).listen") })
}

func TestThePresentersLatestSessionLeads(t *testing.T) {
	f, presenter := serveClass(t)
	old, v := presenter.join(lecture), f.join("follow")
	old.sees("presenting to 1")
	p := presenter.join("nile --width 1 --gamma 0.5")
	old.sees("not presenting")
	v.seesGamma("0.5")
	old.press("L")
	old.seesGamma("0.01")
	old.press("J")
	v.seesGamma("0.01")
	p.sees("not presenting")
	p.press("q")
	p.ends(0)
	old.press("L")
	v.seesGamma("0.1")
}

func TestNobodyElseCanPresent(t *testing.T) {
	pupil := newKey(t)
	for name, listed := range map[string]string{"open": "", "closed": keysFile(t, pupil)} {
		t.Run(name, func(t *testing.T) {
			f, presenter := serveClass(t, func(c *Config) { c.AuthorizedKeys = listed })
			var told string
			hear := gossh.KeyboardInteractive(func(_, why string, _ []string, _ []bool) ([]string, error) { told = why; return nil, nil })
			for _, keys := range [][]gossh.Signer{nil, {pupil}, {newKey(t)}} {
				if _, err := f.as(Presenter, keys...).dial(hear); err == nil || !strings.Contains(told, "none of your keys is a presenter's") {
					t.Errorf("with %d keys, a false presenter gets %v and %q", len(keys), err, told)
				}
			}

			p, v := presenter.join(lecture), f.as("pupil", pupil).join("follow")
			p.sees("presenting to 1")
			rival := f.as("Presenter", pupil).join("demo --gamma 0.5")
			rival.sees("on your own")
			rival.press("L")
			rival.seesGamma("5")
			v.seesGamma("1e-3")
			p.press("L")
			v.seesGamma("0.01")
			rival.press("J")
			rival.seesGamma("0.01")
			p.sees("presenting to 2")
		})
	}
}

func TestAPresentersKeyAloneDoesNotOpenAClosedServer(t *testing.T) {
	_, presenter := serveClass(t, func(c *Config) { c.AuthorizedKeys = keysFile(t, newKey(t)) })
	presenter.user = "visitor"
	if _, err := presenter.dial(); err == nil {
		t.Error("it was admitted")
	}
}

func TestThePresentersKeysKeepAFollowerFromIdling(t *testing.T) {
	e := model.Explore(t.Context(), model.World{}, loaded(t), model.Settings{})
	for _, following := range []bool{true, false} {
		explorer := tui.New(e, environment(nil).terminal())
		explorer.Attend(new(tui.Class), following)
		s := &session{server: &Server{config: Config{Limits: DefaultLimits()}}, visit: &visit{ctx: t.Context()}, idle: time.NewTimer(time.Hour)}
		s.idle.Stop()
		if s.heard(explorer, tui.ClassNews{}); s.idle.Stop() != following {
			t.Errorf("following is %v, and the limit was put off otherwise", following)
		}
	}
}

func loaded(t *testing.T) *data.Data {
	t.Helper()
	data, err := model.Load(t.Context(), model.World{}, model.Settings{})
	must(t, err)
	return data
}

func TestThePresenterRunsTheServersLesson(t *testing.T) {
	const lesson = "# Doses\nA line.\nstate: regpath study/trial.csv --width 1 --gamma 0.1\n# A river\nstate: " + lecture
	f, presenter := serveClass(t, func(c *Config) {
		c.Tables, c.Lesson = []*data.Source{source(t, "trial.csv")}, writeFile(t, "week3.txt", lesson)
	})
	p, v := presenter.join("demo"), f.join("follow")
	p.sees("exact")
	p.press("T")
	v.sees("1/2 Doses")
	v.sees("blood level ~ dose")
	v.press("\r")
	v.sees("you are following")
	p.press("\r")
	v.sees("2/2 A river")
	v.press("GL")
	v.seesGamma("0.01")
	v.press("q")
	const line = "tour week3.txt --step 2 -- nile --width 1 --gamma 0.01"
	v.ends(0, line+"\r")

	again := f.join(line)
	again.sees("2/2 A river")
	again.seesGamma("0.01")
	presenter.join("tour").sees("1/2 Doses")
	f.join("tour").sees("Interpolation")
	f.join("tour "+f.server.config.PresenterKeys).ends(exitUsage, "no such lesson", "this server has week3.txt")
	f.join("tour theory --step 99").ends(exitUsage, "the lesson has steps 1 to")
	f.join("follow co2").ends(exitUsage, "takes no DATA")
	serve(t, nil).join("follow").ends(exitUsage, "no presenter")
}

func TestAFaultyLessonKeepsTheServerFromStarting(t *testing.T) {
	file := writeFile(t, "trial.csv", table)
	for state, want := range map[string]string{"nile --gamma x": "week3.txt:3: ", protected(file, 0): "week3.txt:3: " + file + ": no such data"} {
		_, err := New(Config{HostKey: newKey(t), Limits: DefaultLimits(), Lesson: writeFile(t, "week3.txt", "# One\nWords.\nstate: "+state)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", state, err)
		}
	}
}
