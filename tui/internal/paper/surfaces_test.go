package paper

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/png"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"regpath/tui/internal/figure"
)

func written(t *testing.T, format, title string) []byte {
	t.Helper()
	unit := figure.Axis{Max: 1}
	heat := figure.Heat{Field: figure.Field{Columns: 2, Values: []float64{0, 0, 1, 1}}, High: 1}
	var out bytes.Buffer
	sheet := Sheet{Title: title, Page: figure.Page{Main: []figure.Panel{figure.Chart{X: unit, Y: unit, Layers: []figure.Layer{heat}}}}}
	if err := Write(&out, format, sheet); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestSVGLabelsItsImagesTruly(t *testing.T) {
	if svg := string(written(t, "svg", "")); !strings.Contains(svg, "data:image/png;base64,iVBOR") || strings.Contains(svg, "image/jpg") {
		t.Error("the heat map is not labelled as the PNG that it is")
	}
}

// drawing returns the operators that draw a PDF's page.
func drawing(t *testing.T, pdf []byte) string {
	t.Helper()
	_, stream, _ := bytes.Cut(pdf, []byte("stream\n"))
	r, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(r)
	return string(text)
}

func TestPDFImagesStandUprightAndTextNeedsNoEncoding(t *testing.T) {
	page := drawing(t, written(t, "pdf", "γ"))
	before, _, found := strings.Cut(page, " Do")
	upright := true
	for _, matrix := range regexp.MustCompile(`\S+ \S+ \S+ (\S+) \S+ \S+ cm`).FindAllStringSubmatch(before, -1) {
		if stretch, _ := strconv.ParseFloat(matrix[1], 64); stretch < 0 {
			upright = !upright
		}
	}
	if !found || !upright || strings.Contains(page, "Tj") {
		t.Errorf("image: %v, upright: %v, encoded text: %v", found, upright, strings.Contains(page, "Tj"))
	}
}

func TestLettersThatTheFontLacksStillShow(t *testing.T) {
	ink := func(title string) (dark int) {
		picture, err := png.Decode(bytes.NewReader(written(t, "png", title)))
		if err != nil {
			t.Fatal(err)
		}
		corner := image.Rect(0, 0, 300, 100)
		for i := range corner.Dx() * corner.Dy() {
			if red, _, _, _ := picture.At(i%corner.Dx(), i/corner.Dx()).RGBA(); red < 0x8000 {
				dark++
			}
		}
		return dark
	}
	if lacking, mark := ink("温"), ink("?"); lacking != mark || mark == 0 || ink("γ") == mark {
		t.Errorf("a letter that the font lacks leaves %d dark pixels, and a question mark %d", lacking, mark)
	}
}
