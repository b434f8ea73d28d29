package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// InputValues gives numbers to inputs by their names. It is written as in age=2,dose=0.5.
type InputValues []struct {
	Input string
	Value float64
}

// With returns a copy of the list in which an input has a value.
func (v InputValues) With(input string, value float64) InputValues {
	v = slices.Clone(v)
	for i := range v {
		if v[i].Input == input {
			v[i].Value = value
			return v
		}
	}
	return append(v, InputValues{{input, value}}...)
}

// inputValuesFlag reads numbers above 0 or, if it is signed, any but 0.
type inputValuesFlag struct {
	list   *InputValues
	signed bool
}

func (inputValuesFlag) Type() string { return "list" }

func (f inputValuesFlag) String() string {
	items := make([]string, len(*f.list))
	for i, item := range *f.list {
		items[i] = item.Input + "=" + formatFloat(item.Value)
	}
	return strings.Join(items, ",")
}

// inputValue matches the first item of a list. A name may hold commas and equals signs.
var inputValue = regexp.MustCompile(`^(?s)(.+?)=([^=,]*)(?:,|$)`)

func (f inputValuesFlag) Set(text string) error {
	list := *f.list
	for {
		match := inputValue.FindStringSubmatch(text)
		if match == nil {
			return errors.New("give inputs and numbers, as in age=2,dose=0.5")
		}
		switch v, ok := parseFloats(match[2]); {
		case ok && (v[0] > 0 || v[0] < 0 && f.signed):
			list = list.With(match[1], v[0])
		case f.signed:
			return fmt.Errorf("%s needs a finite number other than 0", match[1])
		default:
			return fmt.Errorf("%s needs a finite number above 0", match[1])
		}
		if text = text[len(match[0]):]; text == "" {
			*f.list = list
			return nil
		}
	}
}
