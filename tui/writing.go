package tui

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/datasets"
)

// This file sees to it that a file is either written or said not to be, however the explorer ends.

// ErrUnwritten is in the error of an explorer that ended before an export or a model was written.
var ErrUnwritten = errors.New("was not written")

// A job of writing makes a file's content away from the event loop, and then says what it did.
type writing struct {
	name, done string
	make       func(io.Writer) ([]datasets.Note, error)

	// mu is held while the file itself is written.
	mu                 sync.Mutex
	abandoned, reached bool
}

type written struct {
	job     *writing
	message string
	err     error
}

func (w *writing) run(writer Writer) written {
	var content bytes.Buffer
	notes, err := w.make(&content)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil && !w.abandoned {
		err = writer.Write(w.name, content.Bytes())
		w.reached = err == nil
	}
	message := []string{w.done}
	for _, note := range notes {
		message = append(message, note.Text)
	}
	return written{w, strings.Join(message, "; "), err}
}

// abandon keeps the file from being begun, waits for it if it has been, and reports whether it was written.
func (w *writing) abandon() (reached bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.abandoned = true
	return w.reached
}

func (x *Explorer) startWriting(job *writing) {
	x.say("writing " + job.name + "…")
	x.writing = append(x.writing, job)
	writer := x.painter.terminal.Writer
	x.order(guarded(func() tea.Msg { return job.run(writer) }))
}

// finishWriting says how a job went. A failure calls off a quit that was waiting for it.
func (x *Explorer) finishWriting(w written) {
	x.writing = slices.DeleteFunc(x.writing, func(job *writing) bool { return job == w.job })
	switch {
	case w.err != nil:
		x.warn(w.err.Error())
		x.leaving = false
	case x.leaving:
		x.leave(false)
	default:
		x.say(w.message)
	}
}

// leave quits, once all is written. To insist while it waits is to quit at once.
func (x *Explorer) leave(insist bool) {
	if len(x.writing) == 0 || x.leaving && insist {
		x.order(tea.Quit)
		return
	}
	x.leaving, x.typedAhead = true, nil
	x.say("quitting once " + x.writing[0].name + " is written; Ctrl-C quits without it, and any other key stays")
}

// abandonWriting gives up the jobs that are left, and names the files that they did not write.
func (x *Explorer) abandonWriting() error {
	var errs []error
	for _, job := range x.writing {
		if !job.abandon() {
			errs = append(errs, fmt.Errorf("%s %w", job.name, ErrUnwritten))
		}
	}
	x.writing = nil
	return joined(errs...)
}

// joined is [errors.Join] on one line.
func joined(errs ...error) (all error) {
	for _, err := range errs {
		if all == nil {
			all = err
		} else if err != nil {
			all = fmt.Errorf("%w; %w", all, err)
		}
	}
	return all
}
