//go:build linux && amd64

// Bochs runs a static program on an emulated processor that has AVX-512, and exits as the program does.
//
//	CGO_ENABLED=0 go build -o /tmp/bochs ./internal/bochs
//	CGO_ENABLED=0 go test -exec '/tmp/bochs -kernel VMLINUZ' ./solver/internal/simd
//
// It boots Linux from a CD that holds the program and a copy of itself, which becomes the first process there. The
// program has one core and no files, and is very slow. .ci/run installs what this needs, and fetches a kernel.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	if os.Args[0] == initPath {
		log.Fatal(guest())
	}
	kernel := flag.String("kernel", "", "the `file` of a Linux kernel for amd64")
	limit := flag.Duration("limit", 10*time.Minute, "how long the emulator may run")
	flag.Parse()
	if *kernel == "" || flag.NArg() == 0 {
		log.Fatal("usage: bochs -kernel FILE PROGRAM [ARGUMENT...]")
	}
	status, err := host(*kernel, *limit, flag.Arg(0), flag.Args()[1:])
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

// host runs a program in the emulator, prints its output and returns its exit status.
func host(kernel string, limit time.Duration, program string, args []string) (int, error) {
	folder, err := os.MkdirTemp("", "bochs")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := writeCD(folder, kernel, program, args); err != nil {
		return 0, err
	}
	// Debian's Bochs starts in its debugger.
	if err := writeFiles(folder, map[string]string{"machine": machine, "debugger": "continue\nquit\n"}); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	bochs := exec.CommandContext(ctx, "bochs", "-q", "-f", "machine", "-rc", "debugger")
	bochs.Dir, bochs.Env = folder, append(os.Environ(), "TERM=vt100")
	screen, failure := bochs.CombinedOutput() // to Bochs, even switching off is a failure
	serial, _ := os.ReadFile(filepath.Join(folder, "serial"))
	output, status, ended := readReport(string(serial))
	fmt.Print(output)
	if !ended {
		const tail = 1000
		cause := cmp.Or(ctx.Err(), failure, errors.New("the emulator stopped"))
		return 0, fmt.Errorf("the program did not end: %w\n%q", cause, screen[max(0, len(screen)-tail):])
	}
	return status, nil
}

// machine is the configuration of Bochs. Its clock counts instructions, so a busy host times nothing out.
const machine = `cpu: model=corei7_skylake_x, ips=400000000, reset_on_triple_fault=0
clock: sync=none
megs: 256
ata0-master: type=cdrom, path=` + cdImage + `, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
display_library: term
sound: driver=dummy
speaker: enabled=0
panic: action=fatal
log: log
`

func writeFiles(folder string, contents map[string]string) error {
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// readReport splits what came over the serial line into the program's output and its exit status, if it got so far.
func readReport(serial string) (output string, status int, ended bool) {
	output, last, _ := strings.Cut(strings.ReplaceAll(serial, "\r\n", "\n"), statusMark)
	_, err := fmt.Sscanf(last, "%d\n", &status)
	return output, status, err == nil
}
