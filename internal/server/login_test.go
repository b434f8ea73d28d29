package server

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"regpath/internal/shell"
)

func TestEachLineOfTheKeysFileStandsAlone(t *testing.T) {
	type rights struct{ joins, pty bool }
	options := map[string]rights{
		"": {true, true}, "No-X11-Forwarding,NO-PORT-FORWARDING": {true, true}, "Restrict,PTY": {true, true},
		"no-pty": {true, false}, "No-Pty": {true, false}, "restrict": {true, false}, "pty,restrict": {true, false},
		`from="192.0.2.1"`: {}, "Cert-Authority": {}, "no-such-option": {},
	}
	keys, text := map[string]gossh.Signer{}, "nonsense\nssh-ed25519 AAAA cut short\n"
	for option := range options {
		keys[option] = newKey(t)
		text += option + " " + string(gossh.MarshalAuthorizedKey(keys[option].PublicKey()))
	}
	file := filepath.Join(t.TempDir(), "keys")
	must(t, os.WriteFile(file, []byte(text), 0o600))
	f := serve(t, func(c *Config) { c.AuthorizedKeys = file })
	wantWords(t, f.log.all(), "line 1 is not a public key", "no-such-option")

	for option, want := range options {
		var got rights
		if client, err := f.dial(gossh.PublicKeys(keys[option])); err == nil {
			session, err := client.NewSession()
			must(t, err)
			if got = (rights{true, session.RequestPty("xterm", 30, 100, nil) == nil}); !got.pty {
				_, err = session.StdinPipe() // which stays open, as a keyboard does
				must(t, err)
				out, _ := session.CombinedOutput("")
				wantWords(t, string(out), "without a terminal", "exact")
			}
		}
		if got != want {
			t.Errorf("%q gives %+v", option, got)
		}
	}
}

func TestKeysThatSshdWouldNotMatchAreSkipped(t *testing.T) {
	listed, holder := newKey(t), newKey(t)
	certify := func(key gossh.Signer, lapses uint64) gossh.Signer {
		certificate := &gossh.Certificate{Key: key.PublicKey(), CertType: gossh.UserCert, ValidPrincipals: []string{"visitor"}, ValidBefore: lapses}
		must(t, certificate.SignCert(rand.Reader, newKey(t)))
		signer, err := gossh.NewCertSigner(certificate, key)
		must(t, err)
		return signer
	}
	line := func(key gossh.Signer) string { return string(gossh.MarshalAuthorizedKey(key.PublicKey())) }
	modulus := func(bits uint) *big.Int { return new(big.Int).Lsh(big.NewInt(1), bits-1) }
	short, err := gossh.NewPublicKey(&rsa.PublicKey{N: modulus(1023), E: 65537})
	must(t, err)
	dsa := gossh.Marshal(struct {
		Name       string
		P, Q, G, Y *big.Int
	}{"ssh-dss", modulus(1024), modulus(160), big.NewInt(2), big.NewInt(2)})
	lapsed, current := certify(holder, 1_600_000_000), certify(holder, gossh.CertTimeInfinity)
	skipped := []string{
		line(lapsed), line(current), "restrict " + line(current), "@revoked " + line(holder), "\u00a0" + line(holder),
		strings.Replace(line(holder), "ssh-ed25519", "ssh-rsa", 1),
		string(gossh.MarshalAuthorizedKey(short)), "ssh-dss " + base64.StdEncoding.EncodeToString(dsa) + "\n",
	}
	file := filepath.Join(t.TempDir(), "keys")
	must(t, os.WriteFile(file, []byte(strings.Join(skipped, "")+line(listed)), 0o600))
	f := serve(t, func(c *Config) { c.AuthorizedKeys = file })
	wantWords(t, f.log.all(), "line 1 is a certificate", "line 7 is an RSA key of under", "line 8 is")
	if listings, err := readAuthorizedKeys(file, f.server.config.Log); len(listings) != 1 {
		t.Errorf("%d lines are used (%v)", len(listings), err)
	}
	for i, key := range []gossh.Signer{listed, lapsed, current, holder, certify(listed, gossh.CertTimeInfinity)} {
		if _, err := f.dial(gossh.PublicKeys(key)); (err == nil) != (i == 0) {
			t.Errorf("key %d gives %v", i, err)
		}
	}
}

func TestNothingRestsOnSHA1(t *testing.T) {
	private, err := rsa.GenerateKey(rand.Reader, 1024)
	must(t, err)
	key, err := gossh.NewSignerFromKey(private)
	must(t, err)
	file := filepath.Join(t.TempDir(), "keys")
	must(t, os.WriteFile(file, gossh.MarshalAuthorizedKey(key.PublicKey()), 0o600))
	f := serve(t, func(c *Config) { c.HostKey, c.AuthorizedKeys = key, file })
	old, err := gossh.NewSignerWithAlgorithms(key.(gossh.AlgorithmSigner), []string{gossh.KeyAlgoRSA})
	must(t, err)

	for name, change := range map[string]func(*gossh.ClientConfig){
		"SHA-2":              func(*gossh.ClientConfig) {},
		"SHA-1 key exchange": func(c *gossh.ClientConfig) { c.KeyExchanges = gossh.InsecureAlgorithms().KeyExchanges },
		"SHA-1 MAC":          func(c *gossh.ClientConfig) { c.MACs = []string{gossh.HMACSHA1, gossh.InsecureHMACSHA196} },
		"SHA-1 host key":     func(c *gossh.ClientConfig) { c.HostKeyAlgorithms = []string{gossh.KeyAlgoRSA} },
		"SHA-1 login":        func(c *gossh.ClientConfig) { c.Auth = []gossh.AuthMethod{gossh.PublicKeys(old)} },
	} {
		config := &gossh.ClientConfig{Auth: []gossh.AuthMethod{gossh.PublicKeys(key)}, HostKeyCallback: gossh.FixedHostKey(key.PublicKey())}
		config.Ciphers = []string{gossh.CipherAES128CTR} // which needs a MAC
		change(config)
		client, err := gossh.Dial("tcp", f.address, config)
		if err == nil {
			must(t, client.Close())
		}
		if (err == nil) != (name == "SHA-2") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestASequenceCutOnTheWayIsOneKey(t *testing.T) {
	v := serve(t, nil).join("nile --width 1 --gamma 0.001")
	v.sees("exact")
	v.press(strings.Repeat("\x1b[1;2C\x1b[1;2D", 50) + "L\x1b[")
	v.sees("γ      0.01")
	v.press("Aq")
	v.ends(0, "nile --width 1.2 --gamma 0.01\r")
}

func TestTheLineForWindowsHasItsQuotes(t *testing.T) {
	got := Address{"example.org", "22"}.command(shell.Windows, []string{"sine(rows=5)", "-y", "blood level"})
	if want := `ssh -t example.org "sine(rows=5)" -y "'blood level'"`; got != want {
		t.Errorf("got %s", got)
	}
}
