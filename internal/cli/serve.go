package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"regpath/datasets"
	"regpath/internal/server"
	"regpath/model"
	"regpath/model/data"
)

// serving holds the flags of serve.
type serving struct {
	listen, advertise       string
	hostKey, authorizedKeys string
	presenter, lesson       string
	public                  bool
	limits                  server.Limits
	window                  size
}

func serveCommand(settleCollector func()) *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "serve [DATA...]",
		Short: "Give visitors over SSH an explorer each",
		Long: `serve is an SSH server that gives each visitor an explorer of their own, over the
built-in data and the DATA named here. Visitors can reach no other file, and run no other
program. If files are named, visitors need the join code in the command that is printed,
unless --authorized-keys or --public is given. With --presenter, those who join with
"follow" see the presenter's state live.`,
		Example: `  regpath serve                        then: ssh -p 2222 127.0.0.1
  regpath serve data.csv --listen :2222 --authorized-keys class.pub
  regpath serve --listen :2222 --public --per-address 5
  regpath serve --listen :2222 --public --presenter me.pub --lesson week3.txt`,
	}}
	s := serving{limits: server.DefaultLimits()}
	s.window = size{s.limits.Width, s.limits.Height}
	f, l := c.Flags(), &s.limits
	f.SortFlags = false
	f.StringVar(&s.listen, "listen", "127.0.0.1:2222", "the `HOST:PORT` to listen on")
	f.StringVar(&s.authorizedKeys, "authorized-keys", "", "admit only the public keys in `FILE`")
	f.BoolVar(&s.public, "public", false, "admit anyone, with no join code, and on any address")
	f.StringVar(&s.presenter, "presenter", "", "let the public keys in `FILE` log in as presenter, for visitors to follow")
	f.StringVar(&s.lesson, "lesson", "", "offer the lesson in `FILE`, which the presenter's T starts")
	f.StringVar(&s.hostKey, "host-key", "", "the host key's `FILE`, made if missing (default: regpath/host_key in your configuration folder)")
	f.StringVar(&s.advertise, "advertise", "", "the `HOST[:PORT]` to show in commands for visitors (default: from --listen)")
	f.IntVar(&l.Visitors, "visitors", l.Visitors, "allow `N` connections in all")
	f.IntVar(&l.PerAddress, "per-address", l.PerAddress, "allow `N` connections from one address")
	f.DurationVar(&l.Handshake, "handshake", l.Handshake, "the `TIME` that a client has to log in")
	f.DurationVar(&l.Idle, "idle", l.Idle, "close a session after this `TIME` without a key")
	f.Var(&s.window, "window", "draw at most `COLUMNSxLINES`")
	f.IntVar(&l.Rows, "rows", l.Rows, "allow `N` rows of generated or piped data")
	f.Var(&l.Upload, "upload", "allow this `SIZE` of piped data")
	f.IntVar(&l.Cores, "cores", l.Cores, "share `N` cores among all visitors")
	f.Var(&l.Memory, "memory", "share this `SIZE` of memory among all visitors")
	c.with(c.settings.Flags().Reading)
	c.RunE = func(cmd *cobra.Command, args []string) error {
		settleCollector() // or it would overwrite the server's limit
		return s.serve(cmd.Context(), args, c.settings)
	}
	return c.Command
}

func (s serving) serve(ctx context.Context, names []string, reading model.Settings) error {
	s.limits.Width, s.limits.Height = s.window.width, s.window.height
	address, err := s.address()
	if err = cmp.Or(err, checkLimits(s.limits)); err != nil {
		return err
	}
	config := server.Config{
		AuthorizedKeys: s.authorizedKeys, PresenterKeys: s.presenter, Lesson: s.lesson, Commands: visitorCommands(),
		Limits: s.limits, Log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}
	if !s.public && s.authorizedKeys == "" && slices.ContainsFunc(names, isOwnData) {
		config.JoinCode = server.NewJoinCode()
	}
	if config.Tables, err = openTables(ctx, names, reading, s.limits); err != nil {
		return err
	}
	err = uninterrupted(func(context.Context) (err error) { // a new key has a draft
		config.HostKey, err = s.key()
		return err
	})
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close() //nolint:errcheck // Serve closes it, if it comes to that.
	config.Address = server.AddressOf(cmp.Or(s.advertise, hostName(address)), listener.Addr())
	srv, err := server.New(config)
	if err != nil {
		return err
	}
	defer s.limits.Confine()()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	visitors, presenters := config.Addresses()
	fmt.Printf("Listening on %s, with host key %s\nJoin with: %s\n",
		listener.Addr(), ssh.FingerprintSHA256(config.HostKey.PublicKey()), visitors.Command())
	if s.presenter != "" {
		fmt.Printf("Present with: %s\nFollow with: %s\n", presenters.Command(), visitors.Command("follow"))
	}
	srv.Serve(ctx, listener)
	return nil
}

// isOwnData reports whether a name is anything but a built-in set's. A file wins over a set of the same name.
func isOwnData(name string) bool {
	if _, err := os.Stat(name); err == nil {
		return true
	}
	_, _, err := datasets.Builtin(name)
	return err != nil
}

// address returns where to listen. It refuses to open the server to a network by accident.
func (s serving) address() (*net.TCPAddr, error) {
	if _, err := strconv.Atoi(s.listen); err == nil {
		s.listen = "127.0.0.1:" + s.listen
	}
	address, err := net.ResolveTCPAddr("tcp", s.listen)
	switch {
	case err != nil:
		return nil, usagef("--listen cannot be %q: %w; give HOST:PORT, as in 127.0.0.1:2222", s.listen, err)
	case s.public && s.authorizedKeys != "":
		return nil, usagef("--public admits anyone and --authorized-keys only some; give one")
	case !address.IP.IsLoopback() && !s.public && s.authorizedKeys == "":
		return nil, usagef("--listen %q is not a loopback address, so others could join; give --authorized-keys FILE, or --public to admit anyone", s.listen)
	}
	return address, nil
}

func checkLimits(l server.Limits) error {
	for _, limit := range []struct {
		flag  string
		value int64
	}{
		{"visitors", int64(l.Visitors)}, {"per-address", int64(l.PerAddress)}, {"handshake", int64(l.Handshake)},
		{"idle", int64(l.Idle)}, {"rows", int64(l.Rows)}, {"cores", int64(l.Cores)},
	} {
		if limit.value <= 0 {
			return usagef("--%s must be above 0", limit.flag)
		}
	}
	if l.Memory < 64<<20 {
		return usagef("--memory must be at least 64MiB")
	}
	return nil
}

// openTables reads the data to offer, and makes sure that a visitor can fit each table.
func openTables(ctx context.Context, names []string, s model.Settings, l server.Limits) ([]*data.Source, error) {
	var tables []*data.Source
	for _, s.Data = range names {
		d, err := model.Load(ctx, world(), s)
		if err != nil {
			return nil, err
		}
		visited := model.World{Tables: []*data.Source{d.Source}, Budget: model.NewBudget(l.Cores, int64(l.Memory))}
		if _, err := model.Load(ctx, visited, model.Settings{Data: d.Source.Name}); err != nil {
			return nil, fmt.Errorf("--memory is too small for a visitor, who gets a quarter of it for data: %w", err)
		}
		printNotes(d.Notes)
		tables = append(tables, d.Source)
	}
	return tables, nil
}

func (s serving) key() (ssh.Signer, error) {
	if s.hostKey != "" {
		return server.HostKey(s.hostKey)
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return nil, fmt.Errorf("there is no folder for the host key: %w; name a file with --host-key", err)
	}
	return server.HostKey(filepath.Join(folder, "regpath", "host_key"))
}

// hostName returns the address, or the machine's name if that stands for all its addresses.
func hostName(address *net.TCPAddr) string {
	if address.IP != nil && !address.IP.IsUnspecified() {
		return address.IP.String()
	}
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}
