package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"io/fs"
	"time"
)

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// pack puts files in a folder, in the kind of archive that the platform opens by itself.
func (p platform) pack(folder string, files []file, modified time.Time) (name string, archive []byte, err error) {
	ending, write := ".tar.gz", writeTar
	if p.os == "windows" {
		ending, write = ".zip", writeZip
	}
	var out bytes.Buffer
	err = write(&out, folder, files, modified)
	return folder + ending, out.Bytes(), err
}

func writeTar(w io.Writer, folder string, files []file, modified time.Time) error {
	packed := gzip.NewWriter(w)
	archive := tar.NewWriter(packed)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: modified}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return cmp.Or(archive.Close(), packed.Close())
}

func writeZip(w io.Writer, folder string, files []file, modified time.Time) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
