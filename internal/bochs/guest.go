//go:build linux && amd64

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"
)

// The files of the emulated machine.
const (
	initPath      = "/init"
	programPath   = "/program"
	argumentsPath = "/arguments.json"
)

// statusMark comes between the program's output and its exit status.
const statusMark = "\x00exit status "

// guest is the first process of the emulated machine. It returns only if it cannot switch that off.
func guest() error {
	status, err := runProgram()
	if err != nil {
		fmt.Println(err)
		status = 1
	}
	fmt.Printf("%s%d\n", statusMark, status)
	if err := unix.IoctlSetInt(unix.Stdout, unix.TCSBRK, 1); err != nil { // waits until the serial line has sent everything
		return err
	}
	return unix.Reboot(unix.LINUX_REBOOT_CMD_POWER_OFF)
}

func runProgram() (status int, err error) {
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ {
		return 0, errors.New("the emulated machine has no AVX-512, so tests would skip it")
	}
	text, err := os.ReadFile(argumentsPath)
	if err != nil {
		return 0, err
	}
	program := exec.Command(programPath)
	if err := json.Unmarshal(text, &program.Args); err != nil {
		return 0, err
	}
	program.Env = []string{"GODEBUG=cpu.adx=off"} // Bochs 2.7 gets math/big's ADX instructions wrong
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := program.Run(); program.ProcessState == nil {
		return 0, err
	}
	return program.ProcessState.ExitCode(), nil
}
