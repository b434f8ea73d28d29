package server

import (
	"errors"
	"strings"

	"regpath/internal/shell"
)

const blanks = " \t\r\n"

// splitWords parts the arguments that the client has joined with spaces. It heeds quotes and
// backslashes as a shell does, and gives no other character a meaning. The SSH
// library's own splitting would drop an empty word, and hide a fault.
func splitWords(line string) (words []string, err error) {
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
		return nil, errors.New("the command has a quote that is not closed")
	}
	if begun {
		words = append(words, string(word))
	}
	return words, nil
}

// protected returns what [splitWords] reads as one word. Its quotes are not those that the shell will put round it.
func protected(word string, dialect shell.Dialect) string {
	if word != "" && !strings.ContainsAny(word, blanks+`'"\`) {
		return word
	}
	if dialect == shell.Windows {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
