package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/solver"
)

// This file holds the flag values that pflag lacks.

func formatFloat(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// parseFloats reads a list of finite numbers parted by commas.
func parseFloats(text string) (values []float64, ok bool) {
	for part := range strings.SplitSeq(text, ",") {
		v, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, false
		}
		values = append(values, v)
	}
	return values, true
}

type dialValue struct {
	dial      *Dial
	mayBeZero bool
}

func (dialValue) Type() string { return "number" }

func (d dialValue) String() string {
	return [...]string{unset: "", searched: "auto", fixed: formatFloat(d.dial.value)}[d.dial.mode]
}

func (d dialValue) Set(text string) error {
	switch v, ok := parseFloats(text); {
	case strings.TrimSpace(text) == "auto":
		*d.dial = Searched()
	case ok && len(v) == 1 && (v[0] > 0 || v[0] == 0 && d.mayBeZero):
		*d.dial = Fixed(math.Abs(v[0]))
	case d.mayBeZero:
		return errors.New("give a finite number, 0 or above, or auto")
	default:
		return errors.New("give a finite number above 0, or auto")
	}
	return nil
}

// Type implements [pflag.Value].
func (*Pin) Type() string { return "W,G" }

// String returns the pin as its flag takes it.
func (p *Pin) String() string {
	if *p == (Pin{}) {
		return ""
	}
	text := formatFloat(p.Width) + "," + formatFloat(p.Gamma)
	if p.OwnKernel {
		text += "," + p.Kernel.String()
	}
	return text
}

// Set reads a width, a γ and perhaps a kernel, parted by commas.
func (p *Pin) Set(text string) error {
	parts := strings.SplitN(text, ",", 3)
	v, ok := parseFloats(strings.Join(parts[:min(len(parts), 2)], ","))
	if !ok || len(v) != 2 || v[0] <= 0 || v[1] < 0 {
		return errors.New("give a width above 0 and a gamma of 0 or above, such as 0.5,1e-3")
	}
	*p = Pin{Width: v[0], Gamma: v[1], OwnKernel: len(parts) == 3}
	if p.OwnKernel {
		return p.Kernel.UnmarshalText([]byte(parts[2]))
	}
	return nil
}

type autoValue struct{ auto *Auto }

func (autoValue) Type() string { return "bool" }

func (a autoValue) String() string {
	return [...]string{AutoOn: "true", AutoOff: "false", AutoIfOpen: ""}[*a.auto]
}

func (a autoValue) Set(text string) error {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("give true or false")
	}
	*a.auto = AutoOff
	if on {
		*a.auto = AutoOn
	}
	return nil
}

// kernelValue tells the default kernel from the same one asked for by name.
type kernelValue struct{ s *Settings }

func (kernelValue) Type() string { return "kernel" }

func (k kernelValue) String() string {
	if k.s.kernelGiven() {
		return k.s.Kernel.String()
	}
	return ""
}

func (k kernelValue) Set(text string) error {
	err := k.s.Kernel.UnmarshalText([]byte(text))
	k.s.namedKernel = err == nil && k.s.Kernel == solver.Formula{}
	return err
}

// lossValue tells the default loss from the same one asked for by name.
type lossValue struct{ s *Settings }

func (l lossValue) Type() string { return l.s.Loss.Type() }

func (l lossValue) String() string {
	if l.s.namedLoss || l.s.Loss != (fit.Loss{}) {
		return l.s.Loss.String()
	}
	return ""
}

func (l lossValue) Set(text string) error {
	err := l.s.Loss.Set(text)
	l.s.namedLoss = err == nil && l.s.Loss == fit.Loss{}
	return err
}

// sigmaValue tells no error bars from noise that is said to be even.
type sigmaValue struct{ s *Settings }

const evenSigma = "none"

func (sigmaValue) Type() string { return "string" }

func (v sigmaValue) String() string {
	if v.s.evenNoise {
		return cmp.Or(v.s.Sigma, evenSigma)
	}
	return v.s.Sigma
}

func (v sigmaValue) Set(text string) error {
	v.s.Sigma, v.s.evenNoise = text, text == evenSigma
	if v.s.evenNoise {
		v.s.Sigma = ""
	}
	return nil
}

// positiveValue is a number above 0, which is 0 until it is set.
type positiveValue struct{ value *float64 }

func (positiveValue) Type() string     { return "number" }
func (p positiveValue) String() string { return formatFloat(*p.value) }

func (p positiveValue) Set(text string) error {
	v, ok := parseFloats(text)
	if !ok || len(v) != 1 || v[0] <= 0 {
		return errors.New("give a finite number above 0")
	}
	*p.value = v[0]
	return nil
}

type panValue struct{ frame *analysis.Frame }

func (panValue) Type() string { return "X[,Y]" }

func (p panValue) String() string {
	if p.frame.PanY == 0 {
		return formatFloat(p.frame.PanX)
	}
	return formatFloat(p.frame.PanX) + "," + formatFloat(p.frame.PanY)
}

func (p panValue) Set(text string) error {
	v, ok := parseFloats(text)
	if v = append(v, 0); !ok || len(v) > 3 || max(math.Abs(v[0]), math.Abs(v[1])) > 4 {
		return errors.New("give one or two numbers from -4 to 4, such as 0.25")
	}
	p.frame.PanX, p.frame.PanY = v[0], v[1]
	return nil
}

type wholeValue struct {
	value       *int
	least, most int
}

func (wholeValue) Type() string     { return "int" }
func (w wholeValue) String() string { return strconv.Itoa(*w.value) }

func (w wholeValue) Set(text string) error {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	switch {
	case err == nil && w.least <= n && n <= w.most:
		*w.value = n
		return nil
	case w.most == math.MaxInt32 && n <= w.most:
		return fmt.Errorf("give a whole number, %d or above", w.least)
	default:
		return fmt.Errorf("give a whole number from %d to %d", w.least, w.most)
	}
}

// Bytes is an amount of memory.
type Bytes int64

// Type implements [pflag.Value].
func (*Bytes) Type() string { return "size" }

// String returns the amount exactly, in the largest unit that divides it.
func (b *Bytes) String() string {
	for _, unit := range [...]struct {
		size Bytes
		name string
	}{{1 << 30, "GiB"}, {1e9, "GB"}, {1 << 20, "MiB"}, {1e6, "MB"}} {
		if *b > 0 && *b%unit.size == 0 {
			return fmt.Sprint(int64(*b/unit.size), unit.name)
		}
	}
	return strconv.FormatInt(int64(*b), 10)
}

// Set reads an amount such as 500MB or 2GiB.
func (b *Bytes) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > 1<<53 {
		return errors.New("give a size such as 500MB or 2GiB")
	}
	*b = Bytes(n)
	return nil
}

// switchValue is a choice that pflag's help shows as a plain switch.
type switchValue struct{ choice[Charset] }

func (switchValue) Type() string { return "bool" }

// markValue is one character, from among allowed unless that is empty.
type markValue struct {
	mark    *rune
	allowed string
}

func (markValue) Type() string { return "char" }

func (m markValue) String() string {
	switch *m.mark {
	case 0:
		return ""
	case '\t':
		return "tab"
	case ' ':
		return "space"
	default:
		return string(*m.mark)
	}
}

func (m markValue) Set(text string) error {
	named := map[string]string{
		"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|", "point": ".",
	}
	if mark, ok := named[strings.ToLower(text)]; ok {
		text = mark
	}
	mark, size := utf8.DecodeRuneInString(text)
	switch {
	case m.allowed != "" && (size != len(text) || !strings.ContainsRune(m.allowed, mark)):
		return fmt.Errorf("give one of the characters %q", m.allowed)
	case size != len(text) || mark == utf8.RuneError || mark == 0:
		return errors.New("give one character, or tab or space")
	}
	*m.mark = mark
	return nil
}
