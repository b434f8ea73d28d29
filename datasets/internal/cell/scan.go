// Package cell reads the text of one cell as a number, a date, a time of day or a gap.
//
// A cell alone cannot always be decided: 1,234 and 01/02/2024 each read two ways. The functions here report
// what a spelling allows, and leave the choice to whoever sees the whole column.
package cell

import (
	"math"
	"math/bits"
	"strconv"
)

// Mark is what a number's spelling says about the decimal mark.
type Mark uint8

// The marks.
const (
	NoMark       Mark = iota // 12
	Point                    // 1.5 or 1,234,567
	Comma                    // 1,5 or 1.234.567
	PointOrGroup             // 1.234: read with a point, but it may be 1234
	CommaOrGroup             // 1,234: read with a decimal comma, but it may be 1234
	Marks                    // the number of marks
)

// Scan reads a finite number such as -12.5e3 from the start of s, correctly rounded. It returns the number of
// bytes it took, which is 0 if there is no such number.
func Scan(s string) (v float64, n int, mark Mark) { return scan(s, '.') }

// scan reads a number with the given decimal mark, but reports that mark as if it were a point.
func scan(s string, decimal byte) (v float64, n int, mark Mark) {
	i := 0
	if s != "" && (s[0] == '-' || s[0] == '+') {
		i++
	}
	start := i
	mantissa, whole := appendDigits(0, s[i:])
	i += whole
	decimals := 0
	if i < len(s) && s[i] == decimal {
		mantissa, decimals = appendDigits(mantissa, s[i+1:])
		i += 1 + decimals
		mark = Point
	}
	if whole+decimals == 0 {
		return 0, 0, NoMark
	}
	long := whole+decimals > 19 && whole+decimals-leadingZeros(s[start:i]) > 19
	power := 0
	if i < len(s) && s[i]|0x20 == 'e' {
		power, n = exponent(s[i:])
		i += n
	}
	if decimals == 3 && n == 0 && whole >= 1 && whole <= 3 && s[start] != '0' {
		mark = PointOrGroup
	}
	v, exact := scale(mantissa, power-decimals)
	if long || !exact {
		var err error
		if v, err = strconv.ParseFloat(s[start:i], 64); err != nil {
			return 0, 0, NoMark
		}
	}
	// Setting the sign bit avoids a branch that no processor can predict.
	var sign uint64
	if s[0] == '-' {
		sign = 1 << 63
	}
	return math.Float64frombits(math.Float64bits(v) | sign), i, mark
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// appendDigits extends m by the digits at the start of s, modulo 2⁶⁴, and counts them.
func appendDigits(m uint64, s string) (uint64, int) {
	n := 0
	for ; n < len(s) && isDigit(s[n]); n++ {
		m = 10*m + uint64(s[n]-'0')
	}
	return m, n
}

func leadingZeros(digits string) int {
	n := 0
	for i := 0; i < len(digits) && digits[i] <= '0'; i++ {
		if digits[i] == '0' {
			n++
		}
	}
	return n
}

// exponent reads the signed digits after the letter that starts s. Without digits it takes nothing.
func exponent(s string) (power, n int) {
	n = 1
	if n < len(s) && (s[n] == '-' || s[n] == '+') {
		n++
	}
	first := n
	for ; n < len(s) && isDigit(s[n]); n++ {
		power = min(10*power+int(s[n]-'0'), 1<<26)
	}
	switch {
	case n == first:
		return 0, 0
	case s[1] == '-':
		return -power, n
	}
	return power, n
}

// scale returns m × 10^power correctly rounded, if one division or multiplication can give that.
func scale(m uint64, power int) (v float64, exact bool) {
	switch {
	case m < 1<<53 && -len(powersOfTen) < power && power <= 0:
		return float64(int64(m)) / powersOfTen[-power], true
	case m < 1<<53 && 0 < power && power < len(powersOfTen):
		return float64(int64(m)) * powersOfTen[power], true
	case m == 0 || power > 0 || -power >= len(powersOfFive):
		return 0, false
	}
	// m / 10^k is m / 5^k times a power of two. The quotient is taken to 62 or 63 bits and made odd if there
	// is a remainder, so the conversion to 53 bits is the only rounding.
	five := powersOfFive[-power]
	up, down := bits.LeadingZeros64(m), bits.LeadingZeros64(five)
	m <<= uint(up)
	q, r := bits.Div64(m>>2, m<<62, five<<uint(down))
	if r != 0 {
		q |= 1
	}
	return float64(int64(q)) * math.Float64frombits(uint64(1023+down-up-62+power)<<52), true
}

// These tables hold every power that their types hold exactly. They are never written to.
var (
	powersOfTen = [...]float64{
		1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
		1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
	}
	powersOfFive = func() (p [28]uint64) {
		p[0] = 1
		for k := 1; k < len(p); k++ {
			p[k] = 5 * p[k-1]
		}
		return p
	}()
)
