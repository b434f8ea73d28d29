package shell

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"unicode"
)

// A Dialect is a way of quoting.
type Dialect uint8

// Windows is what cmd.exe and PowerShell both read. Where they differ, it is PowerShell's.
const (
	POSIX Dialect = iota
	Windows
)

// local returns the dialect of the shell that started this process. Git Bash and Cygwin set SHELL.
func local() Dialect {
	if runtime.GOOS == "windows" && os.Getenv("SHELL") == "" {
		return Windows
	}
	return POSIX
}

// Line joins words into a line that a shell splits back into them.
func (d Dialect) Line(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if d == Windows {
			quoted[i] = windowsWord(word)
		} else {
			quoted[i] = posixWord(word)
		}
	}
	return strings.Join(quoted, " ")
}

func windowsWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_./:=+\`, r)
	}
	// PowerShell takes a word such as -a.csv for a parameter, and cuts it at the dot or the colon.
	if word != "" && !strings.ContainsFunc(word, special) && (word[0] != '-' || !strings.ContainsAny(word, ".:")) {
		return word
	}
	var quoted strings.Builder
	for _, r := range word {
		switch {
		case acts(r):
			fmt.Fprintf(&quoted, "$([char]%d)", r)
		case strings.ContainsRune("$`\"“”„", r):
			quoted.WriteString("`" + string(r))
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
