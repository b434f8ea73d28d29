package server

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// readAuthorizedKeys reads a file in OpenSSH's format. It refuses an option
// such as from= or expiry-time=, since to ignore it would let in more than was meant.
func readAuthorizedKeys(name string) ([]gossh.PublicKey, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the authorized keys: %w", err)
	}
	var keys []gossh.PublicKey
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, _, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			return nil, fmt.Errorf("%s: line %d is not a public key; give one a line, as in a .pub file", name, i+1)
		}
		if at := slices.IndexFunc(options, binds); at >= 0 {
			return nil, fmt.Errorf("%s: line %d has the option %s, which this server does not apply; remove it", name, i+1, options[at])
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s holds no key, so no one could join", name)
	}
	return keys, nil
}

// binds reports whether an option asks for more than turning off what sshd offers.
func binds(option string) bool {
	return option != "restrict" && option != "pty" && !strings.HasPrefix(option, "no-")
}

// authorized reads the file anew, so that keys can come and go while the server runs.
func (s *Server) authorized(ctx ssh.Context, key ssh.PublicKey) bool {
	log := visitOf(ctx).log
	keys, err := readAuthorizedKeys(s.config.AuthorizedKeys)
	if err != nil {
		log.Error("cannot check a key", "error", err)
	}
	listed := slices.ContainsFunc(keys, func(known gossh.PublicKey) bool { return ssh.KeysEqual(known, key) })
	if !listed {
		log.Warn("key not listed", "key", gossh.FingerprintSHA256(key))
	}
	return listed
}

// explainRefusal is the method that a client falls back on when its keys have failed. It admits no one.
func explainRefusal(ctx ssh.Context, challenge gossh.KeyboardInteractiveChallenge) bool {
	if !visitOf(ctx).refused.Swap(true) {
		_, _ = challenge("", "regpath: none of your keys is listed here; send your public key to whoever runs this server", nil, nil)
	}
	return false
}
