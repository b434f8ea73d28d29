package cli

import (
	"os/exec"
	"strings"
	"testing"
)

func TestCommandsTakeTheWholeQuitLine(t *testing.T) {
	const fitted, shown = " nile --width 1 --gamma 0.1", " --view path --band new --pin 2,1 --zoom 2 --pan 0.25 --cursor 3 --theme light --ascii"
	run := func(line string) string {
		out, err := exec.Command("regpath", strings.Fields(line)...).Output()
		if err != nil {
			t.Errorf("%s: %v", line, err)
		}
		return string(out)
	}
	for _, command := range []string{"fit", "path", "spectrum", "describe"} {
		if run(command+fitted+shown) != run(command+fitted) || strings.Contains(run(command+" --help"), "--zoom") {
			t.Errorf("%s heeds or lists the display's flags", command)
		}
	}
}
