package server

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"strings"

	gossh "golang.org/x/crypto/ssh"
)

// NewJoinCode returns 128 random bits, as a word that can be a user's name.
func NewJoinCode() string { return strings.ToLower(rand.Text()) }

var errNoCode = errors.New("no join code")

// Addresses returns where visitors log in, and where presenters do. A join code is part of the user's name.
func (c Config) Addresses() (visitors, presenters Address) {
	if c.JoinCode == "" {
		return c.Address, c.Address.as(Presenter)
	}
	return c.Address.as(c.JoinCode), c.Address.as(presenterWithCode + c.JoinCode)
}

// presenterWithCode starts a presenter's name where there is a join code.
const presenterWithCode = Presenter + "-"

// hasCode reports whether a user's name or answer holds the join code, or none is needed.
func (s *Server) hasCode(text string) bool {
	given := strings.TrimPrefix(text, presenterWithCode)
	return s.config.JoinCode == "" || subtle.ConstantTimeCompare([]byte(given), []byte(s.config.JoinCode)) == 1
}

// askCode lets a visitor type the code, which keeps it out of their machine's list of processes.
func (s *Server) askCode(challenge gossh.KeyboardInteractiveChallenge) bool {
	answers, err := challenge("", "regpath: this server needs the join code that it printed when it started", []string{"Join code: "}, []bool{false})
	return err == nil && s.hasCode(strings.TrimSpace(answers[0]))
}

// forLog returns text that may be a client's without the join code, and too short to fill the log.
func (s *Server) forLog(text string) string {
	if s.config.JoinCode != "" {
		text = strings.ReplaceAll(text, s.config.JoinCode, "CODE")
	}
	return text[:min(len(text), 200)]
}
