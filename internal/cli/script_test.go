package cli

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden frames in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"regpath": func() { os.Exit(Main(os.Args[1:])) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "../../testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("LANG", "en_US.UTF-8")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refused": refused},
	})
}

// refused runs regpath, and checks that it gives an exit code, no output, and one line that matches a pattern:
//
//	refused CODE PATTERN ARGS...
func refused(ts *testscript.TestScript, _ bool, args []string) {
	exit, failed := errors.AsType[*exec.ExitError](ts.Exec("regpath", args[2:]...))
	if !failed || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit code %s, got %v", args[0], exit)
	}
	message := ts.ReadFile("stderr")
	if ts.ReadFile("stdout") != "" || strings.Count(message, "\n") != 1 || !regexp.MustCompile(args[1]).MatchString(message) {
		ts.Fatalf("want only one line of error that matches %q", args[1])
	}
}
