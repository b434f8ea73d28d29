package records

import (
	"bytes"
	"fmt"
	"strings"

	"regpath/datasets/internal/limit"
)

// relax rewrites as strict JSON, on the same lines, what Python writes and people type: NaN and Infinity become
// strings, and comments, code fences and trailing commas go. It refuses nesting past the limit.
func relax(text string) ([]byte, error) {
	out := make([]byte, 0, len(text))
	depth := 0
	for i := 0; i < len(text); {
		c, n := text[i], 1
		switch c {
		case '"':
			n = stringEnd(text, i) - i
		case '{', '[':
			if depth++; depth > limit.Depth {
				return nil, fmt.Errorf("the JSON is nested deeper than the limit of %d levels (line %d)", limit.Depth, lineAt(out, len(out)))
			}
		case '}', ']':
			depth--
			if before := bytes.TrimRight(out, " \t\r\n"); bytes.HasSuffix(before, []byte{','}) {
				before[len(before)-1] = ' '
			}
		case 'N', 'I', '-':
			if word := bareWord(text[i:]); word != "" {
				out, i = append(append(append(out, '"'), word...), '"'), i+len(word)
				continue
			}
		case '/', '#', '`':
			if n = commentLength(text[i:]); n > 0 {
				i += n
				continue
			}
			n = 1
		}
		out, i = append(out, text[i:i+n]...), i+n
	}
	return out, nil
}

func bareWord(s string) string {
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if strings.HasPrefix(s, word) {
			return word
		}
	}
	return ""
}

// commentLength measures the comment or code fence that starts s, without its line end.
func commentLength(s string) int {
	if !strings.HasPrefix(s, "//") && !strings.HasPrefix(s, "#") && !strings.HasPrefix(s, "```") {
		return 0
	}
	if end := strings.IndexAny(s, "\r\n"); end >= 0 {
		return end
	}
	return len(s)
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte{'\n'}) }
