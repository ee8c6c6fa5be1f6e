// Package suffix makes the five characters that end a generated name.
package suffix

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// Length is the number of characters in a suffix.
const Length = 5

// alphabet is the one that Kubernetes uses, which has no vowels and so spells no words.
const alphabet = "bcdfghjklmnpqrstvwxz2456789"

// Of returns the same suffix whenever it is given the same parts.
func Of(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return spell(binary.BigEndian.Uint64(sum[:]))
}

// Random returns a new suffix.
func Random(entropy io.Reader) (string, error) {
	var bits [8]byte
	if _, err := io.ReadFull(entropy, bits[:]); err != nil {
		return "", fmt.Errorf("drawing a name: %w", err)
	}
	return spell(binary.BigEndian.Uint64(bits[:])), nil
}

func spell(bits uint64) string {
	var text [Length]byte
	for i := range text {
		text[i] = alphabet[bits%uint64(len(alphabet))]
		bits /= uint64(len(alphabet))
	}
	return string(text[:])
}
