//go:build unix

package cli

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// hasJobControl reports whether a shell has made this process a job, and so could resume it.
// Otherwise it is in the group that leads the session, or is the child of a container's init.
func hasJobControl() bool {
	session, errSession := unix.Getsid(0)
	group, errGroup := unix.Getpgid(0)
	if errSession != nil || errGroup != nil || group == session {
		return false
	}
	return os.Getppid() != 1 || initIsShell()
}

// initIsShell goes by whether process 1 ignores Ctrl-Z's signal, as interactive shells do.
func initIsShell() bool {
	status, _ := os.ReadFile("/proc/1/status")
	_, mask, _ := strings.Cut(string(status), "\nSigIgn:")
	var ignored uint64
	_, _ = fmt.Sscanf(mask, "%x", &ignored)
	return ignored&(1<<(unix.SIGTSTP-1)) != 0
}
