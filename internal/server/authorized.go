package server

import (
	"crypto/rsa"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"
)

// A listing is a line of the keys file.
type listing struct {
	key gossh.PublicKey
	// options holds those that apply, as the extensions of a login's permissions.
	options map[string]string
}

// readAuthorizedKeys reads a file in OpenSSH's format. As sshd does, it skips the lines that it cannot use.
func readAuthorizedKeys(name string, log *slog.Logger) ([]listing, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the authorized keys: %w", err)
	}
	var listings []listing
	var faults []string
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if line = strings.Trim(line, " \t\r"); line == "" || line[0] == '#' {
			continue
		}
		if l, err := parseListing(line); err != nil {
			faults = append(faults, fmt.Sprintf("line %d %v", i+1, err))
		} else {
			listings = append(listings, l)
		}
	}
	switch {
	case len(listings) == 0 && len(faults) > 0:
		return nil, fmt.Errorf("%s holds no key that can be used: %s", name, faults[0])
	case len(listings) == 0:
		return nil, fmt.Errorf("%s holds no key, so no one could join", name)
	case len(faults) > 0:
		log.Warn("lines of the keys file are skipped", "file", name, "why", strings.Join(faults, ". "))
	}
	return listings, nil
}

// parseListing refuses an option such as from= or expiry-time=, since to ignore it would let in more than was meant.
func parseListing(line string) (listing, error) {
	key, _, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return listing{}, errors.New("is not a public key; give one a line, as in a .pub file")
	}
	if err := checkKind(key); err != nil {
		return listing{}, err
	}
	l := listing{key, map[string]string{}}
	for _, option := range options {
		switch name := strings.ToLower(option); {
		case name == "restrict", name == noPty:
			l.options[noPty] = ""
		case name == "pty":
			delete(l.options, noPty)
		case name == noTouch:
			l.options[noTouch] = ""
		case !slices.Contains([]string{"agent-forwarding", "port-forwarding", "x11-forwarding", "user-rc"}, strings.TrimPrefix(name, "no-")):
			return listing{}, fmt.Errorf("has the option %s, which this server does not apply; remove it", option)
		}
	}
	return l, nil
}

// checkKind refuses the keys that sshd never matches. A certificate would be compared whole, whatever its dates and principals.
func checkKind(key gossh.PublicKey) error {
	const leastRSABits = 1024
	if _, certificate := key.(*gossh.Certificate); certificate {
		return errors.New("is a certificate, which this server does not check; give the plain key")
	}
	if key.Type() == gossh.KeyAlgoRSA {
		if key.(gossh.CryptoPublicKey).CryptoPublicKey().(*rsa.PublicKey).N.BitLen() < leastRSABits {
			return fmt.Errorf("is an RSA key of under %d bits; make a new key", leastRSABits)
		}
	} else if !slices.Contains(gossh.SupportedAlgorithms().PublicKeyAuths, key.Type()) {
		return fmt.Errorf("is of the obsolete type %s; make a new key", key.Type())
	}
	return nil
}

// The options that apply. They go in the permissions, which belong to the key that the client
// proves and not to one that it only offered. The SSH library acts on noTouch.
const noPty, noTouch = "no-pty", "no-touch-required"
