package cli

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/crypto/ssh"

	"regpath/internal/server"
	"regpath/model"
)

func TestOnlyLoopbackIsOpenWithoutBeingAskedFor(t *testing.T) {
	for listen, loopback := range map[string]bool{
		"127.0.0.1:2222": true, "[::1]:22": true, "2222": true,
		":2222": false, "": false, "0.0.0.0:2222": false, "[::]:2222": false, "192.0.2.1:2222": false,
	} {
		if _, err := (serving{listen: listen}).address(); (err == nil) != loopback || err != nil && !strings.Contains(err.Error(), "--public") {
			t.Errorf("%q gives %v", listen, err)
		}
		for _, s := range []serving{{listen: listen, public: true}, {listen: listen, authorizedKeys: "keys"}} {
			if _, err := s.address(); err != nil {
				t.Errorf("%+v gives %v", s, err)
			}
		}
	}
	if _, err := (serving{listen: "2222", public: true, authorizedKeys: "keys"}).address(); err == nil {
		t.Error("both ways of admitting were taken at once")
	}
}

func TestServePrintsHowToJoinAndStopsOnSIGTERM(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no SIGTERM to send")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "regpath", "serve", "-", "--listen", "127.0.0.1:0", "--host-key", filepath.Join(t.TempDir(), "key"))
	cmd.Stdin = strings.NewReader("dose,level\n1,2\n2,5\n3,6\n4,9\n")
	stdout, err := cmd.StdoutPipe()
	check(err)
	check(cmd.Start())
	lines := bufio.NewReader(stdout)
	first, _ := lines.ReadString('\n')
	second, _ := lines.ReadString('\n')
	said := regexp.MustCompile(`(SHA256:\S+)\n.*ssh -p (\d+) ([a-z2-7]{26})@127\.0\.0\.1\n`).FindStringSubmatch(first + second)
	if said == nil {
		t.Fatalf("it said %q", first+second)
	}

	config := &ssh.ClientConfig{HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
		if got := ssh.FingerprintSHA256(key); got != said[1] {
			t.Errorf("the host key is %s, not %s", got, said[1])
		}
		return nil
	}}
	if _, err := ssh.Dial("tcp", "127.0.0.1:"+said[2], config); err == nil {
		t.Error("a visitor without the join code was admitted")
	}
	config.User = said[3]
	client, err := ssh.Dial("tcp", "127.0.0.1:"+said[2], config)
	check(err)
	session, err := client.NewSession()
	check(err)
	if frame, err := session.Output(""); err != nil || !strings.Contains(string(frame), "level ~ dose") {
		t.Errorf("got %s (%v)", frame, err)
	}
	check(client.Close())
	check(cmd.Process.Signal(syscall.SIGTERM))
	check(cmd.Wait())
}

func TestOnlyBuiltInDataNeedsNoJoinCode(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("nile", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"co2": false, "sine(rows=20)": false, "nile": true, "-": true, "book.xlsx:2": true} {
		if isOwnData(name) != want {
			t.Errorf("whether %q is the user's own is not %t", name, want)
		}
	}
}

func TestATableThatNoVisitorCouldFitIsRefusedAtTheStart(t *testing.T) {
	limits := server.DefaultLimits()
	limits.Memory = 64 << 20
	_, err := openTables(t.Context(), []string{"friedman(rows=200000)"}, model.Settings{}, limits)
	if err == nil || !strings.Contains(err.Error(), "--memory is too small") {
		t.Errorf("got %v", err)
	}
}
