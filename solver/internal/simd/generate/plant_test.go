package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var plant = flag.Uint64("plant", 0, "plant wrong registers, chosen by this `seed`; it takes minutes, and needs AVX-512")

var (
	// A branch is a line at which a straight run of instructions ends.
	branch = regexp.MustCompile(`^(TEXT|\w+:|\tJ[A-Z]+ )`)
	// lastVector finds the register that an instruction writes, or the one that it stores.
	lastVector = regexp.MustCompile(`^(\tV.*\b[XYZ])(\d+)(.*)$`)
)

// TestTwinsCatchWrongRegisters shows that simd's tests reach every loop and edge of every form. In each straight
// run of vector instructions in turn, it gives one of them a wrong register, and the tests must fail.
func TestTwinsCatchWrongRegisters(t *testing.T) {
	if *plant == 0 {
		t.Skip("runs with -plant SEED")
	}
	for name := range files {
		path, err := filepath.Abs(filepath.Join(simdFolder, name))
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines, random := strings.Split(string(text), "\n"), rand.New(rand.NewPCG(*plant, 0))
		if out, err := testWith(t, path, lines); err != nil {
			t.Fatalf("the tests fail with nothing planted:\n%s", out)
		}
		for _, run := range vectorRuns(lines) {
			i := run[random.IntN(len(run))]
			t.Run(fmt.Sprint(name, ":", i+1), func(t *testing.T) {
				wrong := slices.Clone(lines)
				wrong[i] = withWrongRegister(lines[i])
				if out, _ := testWith(t, path, wrong); !strings.Contains(out, "--- FAIL") {
					t.Errorf("no test fails with\n%s\nin place of\n%s\n%s", wrong[i], lines[i], out)
				}
			})
		}
	}
}

// vectorRuns returns the indices of the vector instructions in each straight run that has any.
func vectorRuns(lines []string) (runs [][]int) {
	fresh := true
	for i, line := range lines {
		fresh = fresh || branch.MatchString(line)
		if !lastVector.MatchString(line) {
			continue
		}
		if fresh {
			runs, fresh = append(runs, nil), false
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], i)
	}
	return runs
}

func withWrongRegister(line string) string {
	parts := lastVector.FindStringSubmatch(line)
	index, _ := strconv.Atoi(parts[2])
	return parts[1] + strconv.Itoa(index^1) + parts[3]
}

// testWith runs simd's tests with other lines in place of one of its files.
func testWith(t *testing.T, path string, lines []string) (string, error) {
	t.Helper()
	folder := t.TempDir()
	other, overlay := filepath.Join(folder, "other.s"), filepath.Join(folder, "overlay.json")
	replace, _ := json.Marshal(map[string]map[string]string{"Replace": {path: other}})
	for name, content := range map[string][]byte{other: []byte(strings.Join(lines, "\n")), overlay: replace} {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	out, err := exec.Command("go", "test", "-C", simdFolder, "-overlay", overlay, "-vet", "off", "-failfast", ".").CombinedOutput()
	return string(out), err
}
