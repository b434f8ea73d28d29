package server

import (
	"errors"
	"fmt"
	"runtime/debug"
)

var errInternal = errors.New("an internal error ended your session, and has been logged")

// contain makes a panic end the visit and not the server. Every goroutine that works for a visit defers it,
// unless it hands its panics to one that does.
func (v *visit) contain() {
	if cause := recover(); cause != nil {
		v.crash(cause, string(debug.Stack()))
	}
}

// crash ends the visit after a panic. The details go only to the log.
func (v *visit) crash(cause any, stack string) {
	v.log.Error("panic", "cause", v.hideCode(fmt.Sprint(cause)), "stack", stack)
	v.end(errInternal)
}

// A contained reader or writer can be handed to a library that calls it from a goroutine of its own.
type contained struct {
	visit    *visit
	transfer func([]byte) (int, error)
}

func (c contained) Read(p []byte) (n int, err error) {
	err = errInternal //nolint:wastedassign // It is what a contained panic returns.
	defer c.visit.contain()
	return c.transfer(p)
}

func (c contained) Write(p []byte) (int, error) { return c.Read(p) }
