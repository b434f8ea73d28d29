//go:build linux && amd64

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const cdImage = "cd.iso"

// bootConfig tells ISOLINUX what to start. Linux finds fault with the emulated XSAVEC and XSAVES, and would turn
// all of AVX off, so it is told to ignore those two. The last options only shorten the boot.
const bootConfig = "default kernel initrd=files console=ttyS0,115200 loglevel=1 clearcpuid=xsavec,xsaves" +
	" mitigations=off cryptomgr.notests\n"

// writeCD leaves the image of a bootable CD in a folder.
func writeCD(folder, kernel, program string, args []string) error {
	files, err := guestFiles(program, args)
	if err != nil {
		return err
	}
	if err := writeFiles(folder, map[string]string{"files": string(files), "isolinux.cfg": bootConfig}); err != nil {
		return err
	}
	xorriso := exec.Command("xorriso", "-as", "mkisofs", "-o", filepath.Join(folder, cdImage),
		"-b", "isolinux.bin", "-no-emul-boot", "-boot-load-size", "4", "-boot-info-table",
		"-graft-points", "kernel="+kernel, filepath.Join(folder, "files"), filepath.Join(folder, "isolinux.cfg"),
		"/usr/lib/ISOLINUX/isolinux.bin", "/usr/lib/syslinux/modules/bios/ldlinux.c32")
	if out, err := xorriso.CombinedOutput(); err != nil {
		return fmt.Errorf("xorriso: %w\n%s", err, out)
	}
	return nil
}

// guestFiles returns the file system that Linux starts with.
func guestFiles(program string, args []string) (archive, error) {
	var a archive
	for name, source := range map[string]string{initPath: "/proc/self/exe", programPath: program} {
		content, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		a.add(name, content)
	}
	command, err := json.Marshal(append([]string{programPath}, args...))
	a.add(argumentsPath, command)
	a.add("TRAILER!!!", nil)
	return a, err
}

// An archive is in cpio's "new ASCII" format.
type archive []byte

// add appends an executable file.
func (a *archive) add(path string, content []byte) {
	name := strings.TrimPrefix(path, "/") + "\x00"
	const mode, links, nameSize, fileSize = 1, 4, 11, 6
	header := [13]int{mode: unix.S_IFREG | 0o755, links: 1, fileSize: len(content), nameSize: len(name)}
	*a = append(*a, "070701"...)
	for _, field := range header {
		*a = fmt.Appendf(*a, "%08x", field)
	}
	for _, part := range [][]byte{[]byte(name), content} {
		*a = append(*a, part...)
		*a = append(*a, make([]byte, -len(*a)&3)...) // pads to a multiple of four bytes
	}
}
