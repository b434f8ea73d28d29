package server

import "testing"

func TestAPanelAndAHighlightFromThePaletteReachAFollower(t *testing.T) {
	f, presenter := serveClass(t)
	p, v := presenter.join(lecture), f.joinWith("follow", "vt100", 80, 24)
	p.sees("presenting to 1")
	p.press(":panel\r!")
	p.sees("series 1 of")
	p.press("L")
	v.seesGamma("0.01")
	v.press("q")
	v.ends(0, "--panel 1 --highlight 1")
}
