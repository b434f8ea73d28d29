package server

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"log/slog"
	"net"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	gossh "golang.org/x/crypto/ssh"

	"regpath/model"
	"regpath/model/data"
)

// deadline is how long a test waits before it fails.
const deadline = time.Minute

// A transcript collects output, and lets a test wait for it.
type transcript struct {
	mu      sync.Mutex
	raw     strings.Builder
	screen  *vt.Emulator // or nil
	changed chan struct{}
}

func newTranscript() *transcript { return &transcript{changed: make(chan struct{}, 1)} }

func (r *transcript) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.screen != nil {
		_, _ = r.screen.Write(p)
	}
	select {
	case r.changed <- struct{}{}:
	default:
	}
	return r.raw.Write(p)
}

func (r *transcript) all() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.raw.String()
}

// now returns the screen, if there is one, and otherwise all that was written.
func (r *transcript) now() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.screen != nil {
		return r.screen.String()
	}
	return r.raw.String()
}

func (r *transcript) until(t *testing.T, what string, holds func(string) bool) string {
	t.Helper()
	for late := time.After(deadline); ; {
		if now := r.now(); holds(now) {
			return now
		}
		select {
		case <-r.changed:
		case <-late:
			t.Fatalf("waited in vain for %s, and have:\n%s", what, r.now())
		}
	}
}

func (r *transcript) await(t *testing.T, text string) string {
	t.Helper()
	return r.until(t, text, func(now string) bool { return strings.Contains(now, text) })
}

// A fixture is a server on loopback.
type fixture struct {
	t       *testing.T
	server  *Server
	address string
	log     *transcript
	user    string
	auth    []gossh.AuthMethod
	// stop returns when the server has shut down.
	stop func()
}

func newKey(t *testing.T) gossh.Signer {
	t.Helper()
	_, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	key, err := gossh.NewSignerFromKey(private)
	must(t, err)
	return key
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts a server with the defaults, as change leaves them, and with each hook applied.
func serve(t *testing.T, change func(*Config), hooks ...func(*Server)) *fixture {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	f := &fixture{t: t, address: listener.Addr().String(), log: newTranscript(), user: "visitor"}
	config := Config{
		HostKey: newKey(t), Address: Address{"example.org", "2222"},
		Limits: DefaultLimits(), Log: slog.New(slog.NewTextHandler(f.log, nil)),
	}
	if change != nil {
		change(&config)
	}
	f.server, err = New(config)
	must(t, err)
	for _, hook := range hooks {
		hook(f.server)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { f.server.Serve(ctx, listener) })
	f.stop = func() { cancel(); serving.Wait() }
	t.Cleanup(f.stop)
	return f
}

// as returns the fixture as another user finds it, who has some keys.
func (f *fixture) as(user string, keys ...gossh.Signer) *fixture {
	other := *f
	other.user, other.auth = user, []gossh.AuthMethod{gossh.PublicKeys(keys...)}
	return &other
}

func (f *fixture) dial(auth ...gossh.AuthMethod) (*gossh.Client, error) {
	client, err := gossh.Dial("tcp", f.address, &gossh.ClientConfig{
		User: f.user, Auth: slices.Concat(f.auth, auth), HostKeyCallback: gossh.FixedHostKey(f.server.config.HostKey.PublicKey()),
	})
	if err == nil {
		f.t.Cleanup(func() { _ = client.Close() })
	}
	return client, err
}

func (f *fixture) connect() (*gossh.Client, *gossh.Session) {
	f.t.Helper()
	client, err := f.dial()
	must(f.t, err)
	session, err := client.NewSession()
	must(f.t, err)
	return client, session
}

// run runs a command without a terminal.
func (f *fixture) run(command, stdin string) (stdout, stderr string, code int) {
	f.t.Helper()
	client, session := f.connect()
	defer client.Close() //nolint:errcheck // The session is over.
	var out, errs strings.Builder
	session.Stdin, session.Stdout, session.Stderr = strings.NewReader(stdin), &out, &errs
	must(f.t, session.Start(command))
	code = exitCode(f.t, session.Wait())
	return out.String(), errs.String(), code
}

func exitCode(t *testing.T, err error) int {
	t.Helper()
	if exit, ok := errors.AsType[*gossh.ExitError](err); ok {
		return exit.ExitStatus()
	}
	if !errors.Is(err, io.EOF) { // the server may leave input unread
		must(t, err)
	}
	return 0
}

// A visitor has a terminal.
type visitor struct {
	*transcript
	t       *testing.T
	client  *gossh.Client
	session *gossh.Session
	keys    io.Writer
	errors  *transcript
}

func (f *fixture) join(command string) *visitor {
	f.t.Helper()
	return f.joinWith(command, "xterm-256color", 120, 30)
}

func (f *fixture) joinWith(command, term string, width, height int, env ...string) *visitor {
	f.t.Helper()
	v := &visitor{transcript: newTranscript(), t: f.t, errors: newTranscript()}
	v.screen = vt.NewEmulator(min(width, 200), min(height, 60))
	v.client, v.session = f.connect()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		must(f.t, v.session.Setenv(name, value))
	}
	must(f.t, v.session.RequestPty(term, height, width, nil))
	var err error
	v.keys, err = v.session.StdinPipe()
	must(f.t, err)
	v.session.Stdout, v.session.Stderr = v.transcript, v.errors
	if command == "" {
		must(f.t, v.session.Shell())
	} else {
		must(f.t, v.session.Start(command))
	}
	return v
}

func (v *visitor) press(keys string) {
	v.t.Helper()
	_, err := io.WriteString(v.keys, keys)
	must(v.t, err)
}

func (v *visitor) sees(text string) string {
	v.t.Helper()
	return v.await(v.t, text)
}

// ends waits for the session to end with a code, the terminal restored, and some words said.
func (v *visitor) ends(code int, words ...string) {
	v.t.Helper()
	got := exitCode(v.t, v.session.Wait())
	_ = v.client.Close()
	if got != code || v.screen.IsAltScreen() || v.screen.CursorHidden() {
		v.t.Errorf("it ended with code %d and the screen:\n%s", got, v.now())
	}
	wantWords(v.t, v.errors.all()+v.all(), words...)
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("want %q in:\n%s", word, text)
		}
	}
}

const table = "dose,blood level\n1,2\n2,3.9\n3,6.2\n4,7.9\n5,10.3\n6,11.8\n"

func source(t *testing.T, name string) *data.Source {
	t.Helper()
	s, err := model.Open(t.Context(), model.World{Stdin: strings.NewReader(table)}, model.Settings{Data: "-"})
	must(t, err)
	s.Name = name
	return s
}

// running reports whether any goroutine is in a function whose name holds some text.
func running(function string) bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), function)
}

// poll waits for something that gives no sign of happening.
func poll(t *testing.T, what string, holds func() bool) {
	t.Helper()
	late := time.After(deadline)
	for tick := time.Tick(5 * time.Millisecond); !holds(); {
		select {
		case <-tick:
		case <-late:
			t.Fatal("waited in vain for", what)
		}
	}
}
