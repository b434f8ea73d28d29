package tui

import "testing"

func TestAPinThatFailsLeavesTheQuitLine(t *testing.T) {
	sitDown(t, awkward(), "gram --kernel precomputed --gamma 1").press("p", "K", "linear", "enter").sees("! ").has("gram --kernel linear")
}

func TestInputsThatAreGuessedAgainAreWarnedOf(t *testing.T) {
	sitDown(t, awkward(), "flat -x x -y y --view data --cursor 1").press("y").sees("the input is the row number")
}
