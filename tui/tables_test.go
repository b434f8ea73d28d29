package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"regpath/model"
	"regpath/tui/internal/action"
	"regpath/tui/internal/view"
)

func manual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../docs/explorer.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryViewIsRegisteredAndExplained(t *testing.T) {
	_, err := model.Settings{}.With("view", "")
	_, names, _ := strings.Cut(fmt.Sprint(err), "choose from ")
	for i, name := range strings.Split(names, ", ") {
		if v := view.Find(model.View(i)); v.ID.String() != name || v.Title == "" || v.Hint == "" || v.About == "" || !strings.Contains(manual(t), "`"+name+"`") {
			t.Errorf("the view %q needs a file that registers it with a title, a hint and a paragraph, and a place in docs/explorer.md", name)
		}
	}
}

func TestEveryActionHasItsOwnNameAndAKeyThatReachesIt(t *testing.T) {
	table, seen := append(classActions(), newActions(true, true)...), map[action.Name]bool{"click": true, "wheel": true}
	for _, a := range table {
		reached := slices.ContainsFunc(view.All(), func(v view.View) bool {
			return !slices.ContainsFunc(a.Keys, func(key string) bool {
				found, _, _ := table.In(v.ID).ForKey(key)
				return found.Name != a.Name
			})
		})
		if a.Name == "" || seen[a.Name] || a.Help == "" || !reached {
			t.Errorf("%q (%s) needs a name of its own, a line of help, and a view in which its keys are free", a.Name, a.Help)
		}
		if first := string([]rune(a.Label + ":")[0]); !strings.Contains(manual(t), "`"+a.Keys[0]+"`") && !strings.Contains(manual(t), "`"+first) {
			t.Errorf("docs/explorer.md lacks the key of %q", a.Name)
		}
		seen[a.Name] = true
	}
}

func TestAWidthFromTheCommandLineHoldsForAnotherResponse(t *testing.T) {
	files := fstest.MapFS{"t": {Data: []byte("a,b,c\n1.5,9.5,2.5\n2,7,5\n4,8,4\n7,2,9\n8,3,7\n")}}
	sitDown(t, files, "t -x a -y b --width 0.7").press("right", "y").has("t -x a -y c --width 0.7").press("up", "y").has("t -y a")
}
