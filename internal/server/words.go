package server

import (
	"errors"
	"strings"
	"unicode"

	"github.com/anmitsu/go-shlex"
)

// The client joins its arguments with spaces, so the server must part them again.
// It heeds quotes and backslashes as a shell does, and gives no other character a meaning.

func splitWords(line string) ([]string, error) {
	words, err := shlex.Split(line, true)
	if err != nil {
		return nil, errors.New("the command has a quote that is not closed, or ends in a backslash")
	}
	return words, nil
}

// protected returns what [splitWords] reads as one word.
func protected(word string) string {
	if word != "" && !strings.ContainsAny(word, `'"\`) && !strings.ContainsFunc(word, unicode.IsSpace) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
