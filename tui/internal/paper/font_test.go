package paper

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

func withoutComments(source []byte) string {
	var words scanner.Scanner
	var text strings.Builder
	words.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for _, kind, literal := words.Scan(); kind != token.EOF; _, kind, literal = words.Scan() {
		text.WriteString(literal)
	}
	return text.String()
}

// A view's words come from its own source, and from the notes and names of the packages under it.
func TestTheFontHasEveryGlyphThatAViewCanUse(t *testing.T) {
	face, root, seen := typesetter().Cache().Lookup(sans(), 9).Face, os.DirFS("../../.."), map[rune]bool{}
	for _, folder := range []string{"tui/internal/view", "tui/internal/figure", "tui/internal/text", "tui/internal/paper", "model", "solver", "datasets"} {
		err := fs.WalkDir(root, folder, func(name string, _ fs.DirEntry, err error) error {
			// The reader of cells knows signs from other scripts, and prints none.
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "datasets/internal/cell") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for _, letter := range withoutComments(source) {
				if letter <= '~' {
					continue
				}
				seen[letter] = true
				if glyph, _ := face.GlyphIndex(nil, letter); glyph == 0 {
					t.Errorf("%s has %q, which would print as a question mark", name, letter)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if !seen['⁺'] || !seen['ⱼ'] {
		t.Error("the views' sources were not read")
	}
}

func TestSVGTextKeepsItsLengthUnderAnyFont(t *testing.T) {
	svg := string(written(t, "svg", "<text x"))
	if texts := strings.Count(svg, "<text "); texts == 0 || strings.Count(svg, "<text textLength=") != texts || !strings.Contains(svg, "DejaVu Sans,Arial") {
		t.Errorf("some text is free to run on:\n%s", svg)
	}
}
