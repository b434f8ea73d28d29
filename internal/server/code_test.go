package server

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
)

func answering(code string) gossh.AuthMethod {
	return gossh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) ([]string, error) {
		return []string{code}[:len(questions)], nil
	})
}

func serveWithCode(t *testing.T) (f *fixture, code string, presenter gossh.Signer) {
	t.Helper()
	code, presenter = NewJoinCode(), newKey(t)
	file := filepath.Join(t.TempDir(), "keys")
	must(t, os.WriteFile(file, gossh.MarshalAuthorizedKey(presenter.PublicKey()), 0o600))
	return serve(t, func(c *Config) { c.JoinCode, c.PresenterKeys = code, file }), code, presenter
}

func TestEveryWayInNeedsTheJoinCode(t *testing.T) {
	f, code, presenter := serveWithCode(t)
	near, stranger := code[:len(code)-1], newKey(t)
	for _, try := range []struct {
		user, answer string
		key          gossh.Signer
		admitted     bool
	}{
		{code, "", stranger, true},
		{near, code, stranger, true},
		{"presenter-" + code, "", presenter, true},
		{"", "", stranger, false},
		{"visitor", NewJoinCode(), presenter, false},
		{near, near, stranger, false},
		{code + "a", code + "a", stranger, false},
		{"presenter", code, presenter, false},
		{"presenter-" + near, code, presenter, false},
		{"presenter-" + code, code, stranger, false},
	} {
		user := f.as(try.user, try.key)
		if _, err := user.dial(answering(try.answer), gossh.Password(code)); (err == nil) != try.admitted {
			t.Errorf("%q, who answers %q, gets %v", try.user, try.answer, err)
		}
	}
	if f.log.await(t, "no join code"); strings.Contains(f.log.all(), near) {
		t.Errorf("the log holds the code:\n%s", f.log.all())
	}
}

func TestTheJoinCodeIsInItsHoldersCommandsAndNotInTheLog(t *testing.T) {
	f, code, presenter := serveWithCode(t)
	visitor := f.as(code)
	for _, command := range []string{"help", "--no-such-flag", "tour", "nile --width 1"} {
		out, errs, _ := visitor.run(command, "")
		wantWords(t, out+errs, code+"@example.org")
	}
	visitor.run(strings.Repeat(" ", 180)+"ssh "+code+"@example.org", "") // where the log would cut the code short
	p := f.as("presenter-"+code, presenter).joinWith("nile --width 1", code, 120, 30)
	p.sees("presenting to")
	p.press("q")
	p.ends(0, "presenter-"+code+"@example.org")

	typist := f.as(code[:20])
	typist.auth = append(typist.auth, answering(code))
	if out, _, _ := typist.run("help", ""); strings.Contains(out, code) || !strings.Contains(out, " example.org") {
		t.Errorf("one who typed the code is told:\n%s", out)
	}
	if f.stop(); strings.Contains(f.log.all(), code[:10]) {
		t.Errorf("the log holds the code:\n%s", f.log.all())
	}
}

func TestNoPartOfTheJoinCodeReachesTheLog(t *testing.T) {
	code := NewJoinCode()
	echo := Command{"echo", func(_ context.Context, _ Visitor, args []string) error { panic("a fault over " + args[0]) }}
	f := serve(t, func(c *Config) { c.JoinCode, c.Commands = code, []Command{echo} })
	for _, command := range []string{strings.ToUpper(code), code[1:], "demo --kernel " + code, "echo " + code} {
		f.as(code).run(command, "")
	}
	f.log.await(t, "a fault over CODE")
	if f.stop(); strings.Contains(strings.ToLower(f.log.all()), code[5:15]) {
		t.Errorf("the log holds the code:\n%s", f.log.all())
	}
}
