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

// Command returns the line that joins the server and gives it some arguments.
func (a Address) Command(args ...string) string { return a.command(shell.POSIX, args) }

// command returns the line for the visitor's own shell, going by the name of their client.
func (s *session) command(args []string) string {
	dialect := shell.POSIX
	if strings.Contains(s.Context().ClientVersion(), "Windows") {
		dialect = shell.Windows
	}
	return s.server.config.Address.command(dialect, args)
}

func (a Address) command(dialect shell.Dialect, args []string) string {
	words := []string{"ssh"}
	if len(args) > 0 {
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
