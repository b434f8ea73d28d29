package data

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
)

// A Digest identifies numbers by their content, wherever they came from.
type Digest [sha256.Size]byte

// Hash returns the SHA-256 of a text and then of numbers, each as its eight bytes, the least first.
// Model files hold such digests, so this must never change.
func Hash(text string, lists ...[]float64) Digest {
	hash, buffer := sha256.New(), make([]byte, 0, 1<<15)
	hash.Write([]byte(text))
	for _, values := range lists {
		for _, value := range values {
			if buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(value)); len(buffer) == cap(buffer) {
				hash.Write(buffer)
				buffer = buffer[:0]
			}
		}
	}
	hash.Write(buffer)
	return Digest(hash.Sum(nil))
}

// InputDigest identifies all of the data that a basis depends on.
func (d *Data) InputDigest() Digest { return d.lazy.inputs() }

func (d *Data) hashInputs() Digest {
	return Hash(fmt.Sprint(d.Design.Describe(d.Inputs))+d.operatorText(), d.Design.X.RawMatrix().Data, d.Weights)
}

// ResponseDigest identifies the response's values.
func (d *Data) ResponseDigest() Digest { return d.lazy.response() }
