package server

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// Presenter is the user who leads a class.
const Presenter = "presenter"

// What a login has proved is kept in its permissions, under these names. A client may change its user name and
// its key from one try to the next, and the session's own User and PublicKey need not be those that succeeded.
const provedKey, provedPresenter = "key", "presenter"

var errNotListed = errors.New("no listed key")

func (s *Server) isPresenter(user string) bool {
	return s.config.PresenterKeys != "" && (user == Presenter || s.config.JoinCode != "" && strings.HasPrefix(user, presenterWithCode))
}

// keysOf returns the file whose keys a user must prove one of, or nothing if they need none.
func (s *Server) keysOf(user string) string {
	if s.isPresenter(user) {
		return s.config.PresenterKeys
	}
	return s.config.AuthorizedKeys
}

// logins returns the ways into one connection.
func (s *Server) logins(ctx ssh.Context) *gossh.ServerConfig {
	config, v := withoutSHA1(), visitOf(ctx)
	config.NoClientAuth = true // for those whom the callback admits
	config.NoClientAuthCallback = func(conn gossh.ConnMetadata) (*gossh.Permissions, error) {
		if s.keysOf(conn.User()) != "" || !s.hasCode(conn.User()) {
			return nil, errors.ErrUnsupported
		}
		return new(gossh.Permissions), nil
	}
	config.PublicKeyCallback = func(conn gossh.ConnMetadata, key gossh.PublicKey) (*gossh.Permissions, error) {
		return s.checkKey(v, conn.User(), key)
	}
	config.KeyboardInteractiveCallback = func(conn gossh.ConnMetadata, challenge gossh.KeyboardInteractiveChallenge) (*gossh.Permissions, error) {
		return new(gossh.Permissions), s.converse(v, conn.User(), challenge)
	}
	return config
}

// converse is what a client falls back on when its keys have failed. It asks for the
// join code if that is all that is missing, and otherwise says once why there is no way in.
func (s *Server) converse(v *visit, user string, challenge gossh.KeyboardInteractiveChallenge) error {
	v.refusal = errNotListed
	why := "none of your keys is listed here; send your public key to whoever runs this server"
	switch {
	case s.keysOf(user) == "":
		v.refusal = nil
		if !s.hasCode(user) && !s.askCode(challenge) {
			v.refusal = errNoCode
		}
		return v.refusal
	case !s.hasCode(user):
		v.refusal = errNoCode
		why = "your name lacks the join code; use the command that the server printed when it started"
	case s.isPresenter(user):
		why = "none of your keys is a presenter's; to follow the class, log in under another name"
	}
	if !v.told {
		v.told = true
		_, _ = challenge("", "regpath: "+why, nil, nil)
	}
	return v.refusal
}

// checkKey reads the user's file anew, so that keys can come and go while the server runs.
func (s *Server) checkKey(v *visit, user string, key gossh.PublicKey) (*gossh.Permissions, error) {
	if !s.hasCode(user) {
		v.refusal = errNoCode
		return nil, errNoCode
	}
	proved := map[string]string{provedKey: gossh.FingerprintSHA256(key)}
	if file := s.keysOf(user); file != "" {
		listings, err := readAuthorizedKeys(file, v.log)
		if err != nil {
			v.log.Error("cannot check a key", "error", err)
		}
		at := slices.IndexFunc(listings, func(l listing) bool { return ssh.KeysEqual(l.key, key) })
		if at < 0 {
			v.log.Warn("key not listed", "user", s.forLog(user), "key", proved[provedKey])
			return nil, errNotListed
		}
		maps.Copy(proved, listings[at].options)
	}
	if s.isPresenter(user) {
		proved[provedPresenter] = ""
	}
	return &gossh.Permissions{Extensions: proved}, nil
}

func loginOf(ctx ssh.Context) *gossh.ServerConn {
	return ctx.Value(ssh.ContextKeyConn).(*gossh.ServerConn)
}

// grantsPty answers a visitor's request for a terminal.
func grantsPty(ctx ssh.Context, _ ssh.Pty) bool {
	_, denied := loginOf(ctx).Permissions.Extensions[noPty]
	visitOf(ctx).deniedPty.Store(denied)
	return !denied
}

func (s *session) mayPresent() bool {
	_, proved := loginOf(s.Context()).Permissions.Extensions[provedPresenter]
	return proved
}
