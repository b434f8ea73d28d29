// Release builds static archives of regpath for every platform, with their checksums.
// Run it at the top of the repository:
//
//	go run ./internal/release           write the archives to dist
//	go run ./internal/release -check    only see that every platform compiles
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

type platform struct{ os, arch string }

func platforms() (all []platform) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		all = append(all, platform{system, "amd64"}, platform{system, "arm64"})
	}
	return all
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	check := flag.Bool("check", false, "only see that every platform compiles")
	folder := flag.String("o", "dist", "the `folder` to write to")
	flag.Parse()
	if _, err := os.Stat("go.mod"); err != nil {
		log.Fatal("run this at the top of the repository")
	}
	var err error
	if *check {
		err = checkAll()
	} else {
		err = releaseAll(*folder)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func checkAll() error {
	for _, p := range platforms() {
		if err := p.build(os.DevNull); err != nil {
			return err
		}
		fmt.Printf("%s/%s compiles\n", p.os, p.arch)
	}
	return nil
}

func releaseAll(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	version, modified := describeCommit()
	var sums strings.Builder
	for _, p := range platforms() {
		files, err := p.contents()
		if err != nil {
			return err
		}
		name, archive, err := p.pack(fmt.Sprintf("regpath_%s_%s_%s", version, p.os, p.arch), files, modified)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

// describeCommit returns the commit's tag or hash, and its time, so that one commit always gives the same archives.
func describeCommit() (version string, modified time.Time) {
	git := func(args ...string) string {
		out, _ := exec.Command("git", args...).Output()
		return strings.TrimSpace(string(out))
	}
	modified, err := time.Parse(time.RFC3339, git("log", "-1", "--format=%cI"))
	if err != nil {
		return "dev", time.Now()
	}
	return git("describe", "--tags", "--always", "--dirty"), modified.UTC()
}

// command runs Go for the oldest processors of a platform, whatever this machine's settings are.
func (p platform) command(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	return cmd
}

func (p platform) build(output string) error {
	if err := p.command("build", "-trimpath", "-ldflags=-s -w", "-o", output, ".").Run(); err != nil {
		return fmt.Errorf("%s/%s does not compile: %w", p.os, p.arch, err)
	}
	return nil
}

// contents builds the program, and returns it with the licences.
func (p platform) contents() ([]file, error) {
	scratch, err := os.MkdirTemp("", "regpath-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // It is only scratch.
	program := file{name: "regpath", mode: 0o755}
	if p.os == "windows" {
		program.name += ".exe"
	}
	built := filepath.Join(scratch, program.name)
	if err := p.build(built); err != nil {
		return nil, err
	}
	if program.content, err = os.ReadFile(built); err != nil {
		return nil, err
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return nil, err
	}
	others, err := p.licences(".")
	return append([]file{program, {"LICENSE", 0o644, licence}}, others...), err
}
