package stream

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\ufeff"

// Decode converts the wide encodings to UTF-8, and takes a byte order mark off the head.
func (in *Input) Decode() error {
	if wide, name := wideEncoding(in.Head); wide != nil {
		in.Encoding = name
		if err := in.start(wide.NewDecoder().Reader(in.r)); err != nil {
			return err
		}
	}
	rest := strings.TrimLeft(in.Head, byteOrderMark)
	_, err := in.r.Discard(len(in.Head) - len(rest))
	in.Head = rest
	return err
}

// wideEncoding knows UTF-16 and UTF-32 by their marks.
func wideEncoding(head string) (encoding.Encoding, string) {
	switch {
	case strings.HasPrefix(head, "\xff\xfe\x00\x00"), strings.HasPrefix(head, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "UTF-32"
	case strings.HasPrefix(head, "\xff\xfe"), strings.HasPrefix(head, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16"
	}
	return nil, ""
}

// UTF8 returns text in which each line that is not valid UTF-8 has been read as Windows-1252.
func (in *Input) UTF8(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	in.Encoding = "Windows-1252"
	var out strings.Builder
	for line := range bytes.Lines(text) {
		if utf8.Valid(line) {
			out.Write(line)
			continue
		}
		for _, b := range line {
			out.WriteRune(charmap.Windows1252.DecodeByte(b))
		}
	}
	return out.String()
}

// CheckText refuses an input that is not text, by name if it can. The delimiter may be a control character.
func (in *Input) CheckText(delimiter rune) error {
	for _, known := range [][2]string{
		{"\xd0\xcf\x11\xe0", "an old or password-protected Office file"}, {"%PDF-", "a PDF"}, {"\x89PNG", "an image"},
		{"\xff\xd8\xff", "an image"}, {"ARROW1\x00", "Arrow"}, {"\x93NUMPY", "a NumPy array"},
		{"SQLite format 3\x00", "an SQLite database"}, {"\x89HDF", "HDF5"}, {"CDF\x01", "NetCDF"},
		{"MATLAB 5.0 MAT", "a MATLAB file"}, {"\xfd7zXZ", "packed with xz"},
	} {
		if strings.HasPrefix(in.Head, known[0]) {
			return fmt.Errorf("this is a binary file (%s): save the table as CSV, JSON, xlsx or Parquet", known[1])
		}
	}
	controls := 0
	text := strings.TrimRight(in.Head, "\x00\x1a") // padding, and the end mark of DOS
	for i := range len(text) {
		if c := text[i]; c < ' ' && (c < '\t' || c > '\r') && c != '\x1b' && (c == 0 || rune(c) != delimiter) {
			controls++
		}
	}
	if controls > 2+len(text)/25 || text == "" && len(in.Head) > 1 {
		return errors.New("this is a binary file, or UTF-16 with no byte order mark: save the table as CSV in UTF-8, or as JSON, xlsx or Parquet")
	}
	start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 256)]))
	for _, tag := range []string{"<!doctype", "<html", "<?xml", "<table"} {
		if strings.HasPrefix(start, tag) {
			return errors.New("this is HTML or XML, not a table: download the raw data, or save the table as CSV")
		}
	}
	return nil
}
