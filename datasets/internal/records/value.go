package records

import (
	"encoding/json"
	"iter"
	"strings"

	"regpath/datasets/internal/cell"
)

// value is the text of one JSON value that encoding/json has found valid. Its parts are walked in place:
// decoding them token by token is several times slower, and decoding into maps loses the order of keys.
type value string

func (v value) isObject() bool { return v[0] == '{' }
func (v value) isArray() bool  { return v[0] == '[' }
func (v value) isScalar() bool { return !v.isObject() && !v.isArray() }

// text returns a scalar as a cell. That of null is empty.
func (v value) text() string {
	switch {
	case v == "null":
		return ""
	case v[0] != '"':
		return string(v)
	case strings.IndexByte(string(v), '\\') < 0:
		return string(v[1 : len(v)-1])
	}
	var s string
	if err := json.Unmarshal([]byte(v), &s); err != nil {
		return string(v)
	}
	return s
}

// number returns the value of a number.
func (v value) number() (float64, bool) {
	number, n, _ := cell.Scan(string(v))
	return number, n > 0 && n == len(v)
}

// parts yields an object's members with their keys, or an array's elements with empty keys.
func (v value) parts() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for rest := string(v[1 : len(v)-1]); ; {
			var key string
			var part value
			if part, rest = cutValue(rest); part == "" {
				return
			}
			if v.isObject() {
				key = part.text()
				part, rest = cutValue(rest)
			}
			if !yield(key, part) {
				return
			}
		}
	}
}

// first returns the first part of an object or an array, or null.
func (v value) first() value {
	if !v.isScalar() {
		for _, part := range v.parts() {
			return part
		}
	}
	return "null"
}

func (v value) firstKey() string {
	if v.isObject() {
		for key := range v.parts() {
			return key
		}
	}
	return ""
}

// member returns an object's member with the given key, or null.
func (v value) member(key string) value {
	if !v.isObject() {
		return "null"
	}
	for k, part := range v.parts() {
		if k == key {
			return part
		}
	}
	return "null"
}

func (v value) length() int {
	n := 0
	for range v.parts() {
		n++
	}
	return n
}

// cutValue takes the next value from s, after any spaces and separators. It only balances brackets and quotes.
func cutValue(s string) (v value, rest string) {
	for s != "" && (s[0] <= ' ' || s[0] == ',' || s[0] == ':') {
		s = s[1:]
	}
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			i = stringEnd(s, i) - 1
		case c == '{' || c == '[':
			depth++
			continue
		case c == '}' || c == ']':
			depth--
		case depth == 0 && (c <= ' ' || c == ','):
			return value(s[:i]), s[i:]
		default:
			continue
		}
		if depth <= 0 {
			return value(s[:i+1]), s[i+1:]
		}
	}
	return value(s), ""
}

// stringEnd returns the offset just past the string that starts at s[start], or len(s) if it does not close.
func stringEnd(s string, start int) int {
	for i := start + 1; i < len(s); i++ {
		switch s[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return len(s)
}
