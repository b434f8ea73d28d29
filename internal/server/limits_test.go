package server

import (
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"
)

func TestConnectionsAreLimited(t *testing.T) {
	for want, change := range map[string]func(*Config){
		"the server is full":                     func(c *Config) { c.Limits.Visitors = 2 },
		"too many connections from your address": func(c *Config) { c.Limits.PerAddress = 2 },
	} {
		f := serve(t, change)
		first, _ := f.connect()
		f.connect()
		if _, err := f.dial(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		must(t, first.Close())
		f.log.await(t, "msg=left")
		f.connect()
	}
}

func TestAddressesAreCountedApart(t *testing.T) {
	d := door{limits: Limits{Visitors: 10, PerAddress: 1}}
	for _, c := range []struct {
		from     string
		admitted bool
	}{
		{"192.0.2.1:1", true}, {"192.0.2.2:1", true}, {"192.0.2.1:2", false}, {"[::ffff:192.0.2.2]:1", false},
		{"[2001:db8::1]:1", true}, {"[2001:db8::2]:1", false}, {"[2001:db8:0:1::1]:1", true},
	} {
		if _, err := d.enter(net.TCPAddrFromAddrPort(netip.MustParseAddrPort(c.from))); (err == nil) != c.admitted {
			t.Errorf("%s gives %v", c.from, err)
		}
	}
}

func TestASilentClientIsDropped(t *testing.T) {
	f := serve(t, func(c *Config) { c.Limits.Handshake = 20 * time.Millisecond })
	conn, err := net.Dial("tcp", f.address)
	must(t, err)
	_, err = io.Copy(io.Discard, conn)
	must(t, err)
	must(t, conn.Close())
	f.log.await(t, "no session was started within 20ms")
}

func TestAnIdleVisitorIsToldHowToComeBack(t *testing.T) {
	f := serve(t, func(c *Config) { c.Limits.Idle = 100 * time.Millisecond })
	v := f.join("nile")
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = v.client.SendRequest("keepalive@openssh.com", true, nil)
		}
	}()
	v.ends(exitFailure, "closed after 100ms without input", "example.org nile")

	_, silent := f.connect()
	_, err := silent.StdinPipe()
	must(t, err)
	out, _ := silent.CombinedOutput("-")
	wantWords(t, string(out), "without input")
}

func TestWindowsAreLimited(t *testing.T) {
	f := serve(t, func(c *Config) { c.Limits.Width, c.Limits.Height = 100, 28 })
	v := f.joinWith("", "xterm", 1<<30, 1<<30)
	v.fills(100, 28)
	must(t, v.session.WindowChange(0, 0))
	v.fills(80, 24)
}

func TestDataIsLimited(t *testing.T) {
	f := serve(t, func(c *Config) { c.Limits.Rows, c.Limits.Upload = 100, 1000 })
	for _, c := range []struct{ command, stdin, want string }{
		{"friedman(rows=10000000)", "", "10000000 rows, and the limit here is 100"},
		{"co2", "", "the limit here is 100"},
		{"", strings.Repeat("1,2\n", 200), "the limit here is 100"},
		{"", strings.Repeat("1,2\n", 251), "over this server's limit of 1000"},
		{"", "\x1f\x8b\x08", "no compressed file"},
		{"sine --memory 1000", "", "memory"},
	} {
		if _, errs, code := f.run(c.command, c.stdin); code == 0 || !strings.Contains(errs, c.want) {
			t.Errorf("%q gives code %d and %q", c.command, code, errs)
		}
	}
	v := f.join("")
	v.sees("exact")
	v.press("dsine(rows=101)\r")
	v.sees("the limit here is 100")
}

func TestMemoryIsLimited(t *testing.T) {
	f := serve(t, func(c *Config) { c.Limits.Memory = 64 << 20 })
	out, errs, _ := f.run("friedman(rows=1000) --width 2 --memory 100GB", "")
	wantWords(t, out+errs, "approximate")
}

func TestSetupIsLimited(t *testing.T) {
	_, session := serve(t, nil).connect()
	for range 10 { // no one takes these yet
		must(t, session.WindowChange(24, 80))
	}
	must(t, session.Setenv("A", strings.Repeat("a", mostSetup/2)))
	if session.Setenv("B", strings.Repeat("b", mostSetup/2)) == nil {
		t.Error("the environment may grow without bound")
	}
}

func TestPastesAreLimited(t *testing.T) {
	v := serve(t, nil).join("")
	v.sees("exact")
	paste := "\x1b[200~" + strings.Repeat("1,2\n", mostUnheard/6)
	for _, view := range []string{"2", "1"} {
		v.press(paste + "\x1b[201~" + view)
		v.sees("[" + view + " ")
	}
	v.press(paste + paste)
	v.ends(exitFailure, "the paste is too long")
}
