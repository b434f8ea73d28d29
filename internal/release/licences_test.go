package main

import (
	"runtime"
	"slices"
	"testing"
)

func TestAnArchiveHasTheLicencesOfWhatIsLinked(t *testing.T) {
	files, err := platform{runtime.GOOS, runtime.GOARCH}.licences("regpath")
	if err != nil {
		t.Fatal(err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(files, func(f file) bool { return f.name == "licences/"+name && len(f.content) > 0 })
	}
	for name, want := range map[string]bool{
		"codeberg.org/go-fonts/dejavu/LICENSE-DejaVu":            true,
		"github.com/golang/freetype/licenses/ftl.txt":            true,
		"github.com/klauspost/compress/internal/snapref/LICENSE": true,
		"pgregory.net/rapid/LICENSE":                             false, // only the tests use it
	} {
		if has(name) != want {
			t.Errorf("%s is there: %t", name, !want)
		}
	}
}
