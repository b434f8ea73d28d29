package server

import (
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"
)

// withoutSHA1 returns the library's algorithms less those that rest on SHA-1, some of which it offers by default.
func withoutSHA1() *gossh.ServerConfig {
	config := &gossh.ServerConfig{PublicKeyAuthAlgorithms: gossh.SupportedAlgorithms().PublicKeyAuths}
	config.SetDefaults()
	usesSHA1 := func(name string) bool { return strings.Contains(name, "sha1") }
	config.KeyExchanges = slices.DeleteFunc(slices.Clone(config.KeyExchanges), usesSHA1)
	config.MACs = slices.DeleteFunc(slices.Clone(config.MACs), usesSHA1)
	return config
}

// signingWithoutSHA1 keeps an RSA host key to SHA-2.
func signingWithoutSHA1(key gossh.Signer) (gossh.Signer, error) {
	if signer, ok := key.(gossh.AlgorithmSigner); ok && key.PublicKey().Type() == gossh.KeyAlgoRSA {
		return gossh.NewSignerWithAlgorithms(signer, []string{gossh.KeyAlgoRSASHA512, gossh.KeyAlgoRSASHA256})
	}
	return key, nil
}
