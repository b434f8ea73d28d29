package server

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"regexp"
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
	text = s.hideCode(text)
	return text[:min(len(text), 200)]
}

var alphanumeric = regexp.MustCompile(`[0-9A-Za-z]+`)

// hideCode replaces each word that holds a stretch of the join code, in any case. A visitor
// may mistype the code, and a message may quote only its start.
func (s *Server) hideCode(text string) string {
	const stretch = 8
	code := strings.ToLower(s.config.JoinCode)
	n := min(stretch, len(code))
	return alphanumeric.ReplaceAllStringFunc(text, func(word string) string {
		lower := strings.ToLower(word)
		for i := 0; n > 0 && i+n <= len(code); i++ {
			if strings.Contains(lower, code[i:i+n]) {
				return "CODE"
			}
		}
		return word
	})
}
