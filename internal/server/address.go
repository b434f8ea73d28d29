package server

import (
	"net"
	"strings"

	"regpath/internal/shell"
)

// An Address is a host and a port, as a visitor types them.
type Address struct{ Host, Port string }

// AddressOf reads HOST or HOST:PORT. The port defaults to that of the listener.
func AddressOf(name string, listener net.Addr) Address {
	if host, port, err := net.SplitHostPort(name); err == nil {
		return Address{host, port}
	}
	_, port, _ := net.SplitHostPort(listener.String())
	return Address{strings.Trim(name, "[]"), port}
}

// as returns the address with a user's name.
func (a Address) as(user string) Address { return Address{user + "@" + a.Host, a.Port} }

// Command returns the line that joins the server and gives it some arguments.
func (a Address) Command(args ...string) string { return a.command(shell.POSIX, args) }

// command returns the line for the visitor's own shell, going by the name of their client.
func (s *session) command(args []string) string {
	dialect := shell.POSIX
	if strings.Contains(s.Context().ClientVersion(), "Windows") {
		dialect = shell.Windows
	}
	return s.address().command(dialect, args)
}

// address returns where the visitor would log in again. It holds the join code only if their own command did.
func (s *session) address() Address {
	visitors, presenters := s.server.config.Addresses()
	switch {
	case s.mayPresent():
		return presenters
	case s.server.hasCode(loginOf(s.Context()).User()):
		return visitors
	}
	return s.server.config.Address
}

func (a Address) command(dialect shell.Dialect, args []string) string {
	return a.line(dialect, len(args) > 0, args)
}

// printing returns the line for a command whose output a terminal would only get in the way of.
func (a Address) printing(args ...string) string { return a.line(shell.POSIX, false, args) }

func (a Address) line(dialect shell.Dialect, terminal bool, args []string) string {
	words := []string{"ssh"}
	if terminal {
		words = append(words, "-t")
	}
	if a.Port != "22" {
		words = append(words, "-p", a.Port)
	}
	words = append(words, a.Host)
	for _, arg := range args {
		words = append(words, protected(arg, dialect))
	}
	return dialect.Line(words)
}
