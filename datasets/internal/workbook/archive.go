package workbook

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html/charset"

	"regpath/datasets/internal/limit"
)

// archive is the parts of a workbook. excelize unpacks them too, but passes over any that fail their checksum.
type archive struct {
	parts map[string]*zip.File // by [partName]
	main  string               // the part that lists the sheets
}

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/"))
}

// openArchive refuses, from the directory alone, a zip file that is no workbook or that unpacks past the limit.
func openArchive(data []byte) (*archive, error) {
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	a := &archive{parts: map[string]*zip.File{}}
	size := uint64(0)
	for _, f := range z.File {
		name := partName(f.Name)
		size += min(f.UncompressedSize64, limit.Document+1)
		a.parts[name] = f
		if strings.HasSuffix(name, "workbook.xml") && a.main != "xl/workbook.xml" {
			a.main = name
		}
	}
	if a.main == "" {
		return nil, errors.New("this is a binary file (a zip archive, but no xlsx workbook): unpack it, or save the table as CSV or xlsx")
	}
	if size > limit.Document {
		return nil, limit.Size("the unpacked workbook", limit.Document)
	}
	return a, nil
}

// read hands a part to f, and then reads it to its end, where its checksum is.
func (a *archive) read(name string, f func(io.Reader) error) error {
	part := a.parts[name]
	if part == nil {
		return fmt.Errorf("it lacks the part %q", name)
	}
	r, err := part.Open()
	if err != nil {
		return err
	}
	if err = f(r); err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	return errors.Join(err, r.Close())
}

// checkShared checks the parts that every sheet depends on.
func (a *archive) checkShared(ctx context.Context) error {
	for name := range a.parts {
		if base := path.Base(name); name == a.main || base == "sharedstrings.xml" || base == "styles.xml" {
			if err := a.read(name, func(io.Reader) error { return ctx.Err() }); err != nil {
				return err
			}
		}
	}
	return nil
}

// targets returns the part to which each of the workbook's relationships leads.
func (a *archive) targets() (map[string]string, error) {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	folder, file := path.Split(a.main)
	err := a.read(folder+"_rels/"+file+".rels", func(r io.Reader) error { return newDecoder(r).Decode(&list) })
	targets := map[string]string{}
	for _, r := range list.Relationship {
		targets[r.ID] = partName(folder + r.Target)
		if strings.HasPrefix(r.Target, "/") {
			targets[r.ID] = partName(r.Target)
		}
	}
	return targets, err
}

func newDecoder(r io.Reader) *xml.Decoder {
	d := xml.NewDecoder(r)
	d.CharsetReader = charset.NewReaderLabel
	return d
}
