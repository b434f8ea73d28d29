package model

import (
	"errors"
	"strings"
)

// SplitArgs parts a command line into its arguments, empty ones included. It heeds
// quotes and backslashes as a POSIX shell does, and gives no other character a meaning.
func SplitArgs(line string) (words []string, err error) {
	const blanks = " \t\r\n"
	var word []byte
	var quote byte
	begun := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote == 0 && strings.IndexByte(blanks, c) >= 0:
			if begun {
				words = append(words, string(word))
			}
			word, begun = nil, false
			continue
		case c == '\\' && i+1 < len(line) && (quote == 0 || quote == '"' && strings.IndexByte(`"\`, line[i+1]) >= 0):
			i++
			word = append(word, line[i])
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			word = append(word, c)
		}
		begun = true
	}
	if quote != 0 {
		return nil, errors.New("the line has a quote that is not closed")
	}
	if begun {
		words = append(words, string(word))
	}
	return words, nil
}
