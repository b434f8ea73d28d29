package server

import (
	"cmp"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	gossh "golang.org/x/crypto/ssh"

	"regpath/internal/shell"
)

// HostKey reads the key in a file. If there is no such file, it first makes one that only its owner can read.
func HostKey(name string) (gossh.Signer, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := makeHostKey(name); err != nil {
			return nil, fmt.Errorf("cannot make the host key: %w; name another place with --host-key", err)
		}
	case err != nil:
		return nil, fmt.Errorf("cannot read the host key: %w", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("the host key %s is not a file; name one with --host-key", name)
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		return nil, fmt.Errorf("others have access to the host key; run chmod 600 %s", shell.Word(name))
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the host key: %w", err)
	}
	key, err := gossh.ParsePrivateKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not a private key without a passphrase (%w); name a new file to have one made", name, err)
	}
	return key, nil
}

// makeHostKey writes an Ed25519 key, whole or not at all.
func makeHostKey(name string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := gossh.MarshalPrivateKey(key, software)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(name), ".host-key-") // with mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // It is gone already if all went well.
	if err := cmp.Or(pem.Encode(draft, block), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}
