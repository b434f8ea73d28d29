//go:build linux && amd64

package main

import "testing"

func TestOnlyAWholeReportHasAStatus(t *testing.T) {
	for _, c := range []struct {
		serial, output string
		status         int
		ended          bool
	}{
		{"PASS\r\n" + statusMark + "0\r\nreboot: Power down\r\n", "PASS\n", 0, true},
		{"exit status 0\r\n" + statusMark + "2\r\n", "exit status 0\n", 2, true},
		{"PASS\r\n" + statusMark, "PASS\n", 0, false},
		{"Kernel panic\r\n", "Kernel panic\n", 0, false},
		{"", "", 0, false},
	} {
		if output, status, ended := readReport(c.serial); output != c.output || status != c.status || ended != c.ended {
			t.Errorf("%q gives %q, %d, %t", c.serial, output, status, ended)
		}
	}
}
