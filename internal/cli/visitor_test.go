package cli

import (
	"errors"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/crypto/ssh"

	"regpath/internal/server"
)

const doses = "dose,level\n1,2\n2,3.9\n3,6.2\n4,7.9\n5,10.3\n6,11.8\n"

func require(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type printed struct {
	out, errs string
	code      int
}

// visit starts a server on loopback, and returns the way to run a command on it.
func visit(t *testing.T) func(line, stdin string) printed {
	t.Helper()
	key, err := server.HostKey(filepath.Join(t.TempDir(), "key"))
	require(t, err)
	limits := server.DefaultLimits()
	limits.Rows = 1000
	s, err := server.New(server.Config{HostKey: key, Commands: visitorCommands(), Limits: limits, Log: slog.New(slog.DiscardHandler)})
	require(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require(t, err)
	var serving sync.WaitGroup
	serving.Go(func() { s.Serve(t.Context(), listener) })
	t.Cleanup(serving.Wait)
	return func(line, stdin string) (p printed) {
		client, err := ssh.Dial("tcp", listener.Addr().String(), &ssh.ClientConfig{HostKeyCallback: ssh.FixedHostKey(key.PublicKey())})
		require(t, err)
		defer client.Close() //nolint:errcheck // The session is over.
		session, err := client.NewSession()
		require(t, err)
		var out, errs strings.Builder
		session.Stdin, session.Stdout, session.Stderr = strings.NewReader(stdin), &out, &errs
		if exit, ok := errors.AsType[*ssh.ExitError](session.Run(line)); ok {
			p.code = exit.ExitStatus()
		}
		p.out, p.errs = out.String(), errs.String()
		return p
	}
}

func TestAVisitorsMemoryFlagLeavesTheServersLimitAlone(t *testing.T) {
	t.Setenv("GOMEMLIMIT", "")
	run, limit := visit(t), debug.SetMemoryLimit(-1)
	defer debug.SetMemoryLimit(limit)
	for _, build := range takeHome() {
		line := build().Name() + " nile --memory 200MB"
		if build().Name() == "export" {
			line += " -o -"
		}
		if build().Name() == "solve" {
			line += " --operator integral --width 0.3"
		}
		if got := run(line, ""); got.code != 0 || debug.SetMemoryLimit(-1) != limit {
			t.Fatalf("%s exits with %d (%s), and the limit goes from %d to %d", line, got.code, got.errs, limit, debug.SetMemoryLimit(-1))
		}
	}
}

func TestAVisitorSolvesWithinTheServersLimits(t *testing.T) {
	run := visit(t)
	got := run("solve - --operator integral --kernel laplace --width 1 --steps 3 --csv", "s,y\n0,0\n1,2.1\n2,3.9\n3,6.1\n4,8\n")
	if got.code != 0 || !strings.HasPrefix(got.out, "at,value,sd,lower,upper\n0,") || strings.Count(got.out, "\n") != 4 {
		t.Errorf("solve exits with %d, and prints %s%s", got.code, got.out, got.errs)
	}
	if got := run("solve peaks --steps 5000", ""); got.code != exitUsage || !strings.Contains(got.errs, "this server allows") {
		t.Errorf("many steps exit with %d: %s", got.code, got.errs)
	}
}

func TestVisitorsTakeHomeWhatTheCommandsPrint(t *testing.T) {
	run := visit(t)
	for _, line := range []string{
		"fit nile", "fit nile --json", "fit - --csv", "path nile --steps 5 --csv", "spectrum - --json", "effects longley --width 3",
		"forecast nile --width 1 --ahead 3 --csv", "describe engel", "describe - --json", "export nile --width 1 -o -", "export - --width 1 -o -",
	} {
		local := exec.Command("regpath", strings.Fields(line)...)
		var errs strings.Builder
		local.Stdin, local.Stderr, local.Env = strings.NewReader(doses), &errs, append(os.Environ(), "LC_ALL=C.UTF-8")
		out, err := local.Output()
		require(t, err)
		if got, want := run(line, doses), (printed{string(out), errs.String(), 0}); got != want || got.out == "" {
			t.Errorf("%s gives\n%.400v\nin place of\n%.400v", line, got, want)
		}
	}
}

func TestVisitorsCommandsReachNoFileAndKeepToTheLimits(t *testing.T) {
	t.Chdir(t.TempDir())
	require(t, os.WriteFile("secret.csv", []byte(doses), 0o600))
	require(t, exec.Command("regpath", "fit", "secret.csv", "--save", "model.json").Run())
	run := visit(t)
	refusals := map[string]string{"export nile -o made.svg": "writes no files", "export nile": "give -o -"}
	for _, build := range takeHome() {
		cmd := build()
		name := cmd.Name()
		if help := run(name+" --help", ""); help.code != 0 || !strings.Contains(help.out, cmd.Short) {
			t.Errorf("%s --help gives %v", name, help)
		}
		if cmd.Flag("output") != nil {
			name += " -o -"
		}
		if cmd.Flag("save") != nil {
			refusals[name+" nile --save made.json"], refusals[name+" nile --save -"] = "writes no files", "writes no files"
		}
		if cmd.Flag("steps") != nil {
			refusals[name+" nile --steps 1001"] = "this server allows 1000"
		}
		refusals[name], refusals[name+" sine(rows=1001)"], refusals[name+" nile --nothing"] = "name the DATA", "the limit here is 1000", "unknown flag"
		for _, file := range []string{"secret.csv", "model.json", "absent.csv"} {
			refusals[name+" "+file] = "no file can be opened here"
		}
	}
	for line, want := range refusals {
		if got := run(line, ""); got.code == 0 || got.out != "" || !strings.Contains(got.errs, want) {
			t.Errorf("%s gives %v", line, got)
		}
	}
	if names, _ := filepath.Glob("*"); !slices.Equal(names, []string{"model.json", "secret.csv"}) {
		t.Errorf("the folder holds %v", names)
	}
}
