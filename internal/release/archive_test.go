package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
	"time"
)

func packed(t *testing.T, system, wantName string) *bytes.Reader {
	t.Helper()
	name, archive, err := platform{system, "arm64"}.pack("v1", []file{{"regpath", 0o755, []byte("program")}}, time.Unix(1e9, 0))
	if err != nil || name != wantName {
		t.Fatalf("got %s (%v)", name, err)
	}
	return bytes.NewReader(archive)
}

func TestATarHoldsAProgramThatCanBeRun(t *testing.T) {
	unpacked, err := gzip.NewReader(packed(t, "linux", "v1.tar.gz"))
	if err != nil {
		t.Fatal(err)
	}
	archive := tar.NewReader(unpacked)
	header, err := archive.Next()
	content, _ := io.ReadAll(archive)
	if err != nil || header.Name != "v1/regpath" || header.Mode != 0o755 || string(content) != "program" {
		t.Errorf("got %+v and %q (%v)", header, content, err)
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	r := packed(t, "windows", "v1.zip")
	archive, err := zip.NewReader(r, r.Size())
	if err != nil {
		t.Fatal(err)
	}
	if content, err := fs.ReadFile(archive, "v1/regpath"); err != nil || string(content) != "program" {
		t.Errorf("got %q (%v)", content, err)
	}
}
