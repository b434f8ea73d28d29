package cli

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const repository = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")
	shellWord   = regexp.MustCompile(`'[^']*'|"[^"]*"|#.*|\S+`)
)

// The commands of a page run in order, in one folder that has the repository's data files.
// A block marked sh is commands, one marked console is a command and some of its output, and one marked "csv NAME" is a file.
func TestTheCommandsOfTheReadmeAndTheWalkthroughWork(t *testing.T) {
	for _, page := range []string{"README.md", "docs/walkthrough.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			if err := os.CopyFS(filepath.Join(folder, "datasets/data"), os.DirFS(repository+"/datasets/data")); err != nil {
				t.Fatal(err)
			}
			blocks := fencedBlock.FindAllStringSubmatch(readPage(t, filepath.Join(repository, page)), -1)
			if len(blocks) == 0 {
				t.Fatal("the page shows no commands")
			}
			for _, block := range blocks {
				followBlock(t, folder, block[1], block[2], block[3])
			}
		})
	}
}

func followBlock(t *testing.T, folder, language, name, text string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(text), "\n")
	switch language {
	case "csv":
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	case "sh":
		for _, line := range lines {
			if !strings.HasPrefix(line, "go ") { // those build and test what is running now
				runShown(t, folder, line)
			}
		}
	case "console":
		printed := runShown(t, folder, strings.TrimPrefix(lines[0], "$ "))
		for _, shown := range lines[1:] {
			if shown != "…" && !slices.ContainsFunc(strings.Split(printed, "\n"), func(line string) bool { return readsAs(line, shown) }) {
				t.Errorf("%s\ndoes not print %q, but:\n%s", lines[0], shown, printed)
			}
		}
	default:
		t.Errorf("a block marked %q cannot be checked", language)
	}
}

// runShown runs a line of the manual, and returns all that it prints. With no terminal, the explorer prints one frame.
func runShown(t *testing.T, folder, line string) string {
	t.Helper()
	var words []string
	for _, word := range shellWord.FindAllString(line, -1) {
		if !strings.HasPrefix(word, "#") {
			words = append(words, strings.Trim(word, `'"`))
		}
	}
	if len(words) == 0 || words[0] != "regpath" {
		t.Fatalf("%q is no command of regpath", line)
	}
	command := exec.CommandContext(t.Context(), "regpath", words[1:]...)
	command.Dir = folder
	command.Env = append(os.Environ(), "LC_ALL=en_US.UTF-8", "GORACE=atexit_sleep_ms=0")
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, printed)
	}
	result := printed
	if i := slices.Index(words, "-o"); i >= 0 {
		result, err = os.ReadFile(filepath.Join(folder, words[i+1]))
	}
	if err != nil || len(result) == 0 {
		t.Errorf("%s gives nothing: %v", line, err)
	}
	return string(printed)
}

// readsAs reports whether two lines have the same words. Numbers may differ by 1%, as a learned fit may between processors.
func readsAs(printed, shown string) bool {
	return slices.EqualFunc(strings.Fields(printed), strings.Fields(shown), func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 0.01*math.Abs(y)
	})
}

var (
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestTheLinksOfTheManualLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(repository + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, repository+"/README.md", repository+"/CHANGELOG.md") {
		for _, link := range localLink.FindAllStringSubmatch(readPage(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), link[0][1:])
			}
		}
	}
}

// anchors returns the names by which links reach a page's headings.
func anchors(text string) []string {
	var names []string
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
