package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"regpath/model"
	"regpath/tui"
)

// readLesson reads the class's lesson, whose data must be what visitors can have.
func (s *Server) readLesson() error {
	file, err := os.Open(s.config.Lesson)
	if err != nil {
		return fmt.Errorf("cannot read the lesson: %w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	name := strings.TrimLeft(filepath.Base(s.config.Lesson), "-")
	s.class.Lesson, err = tui.ReadLesson(context.Background(), s.world, name, file, s.resolve)
	return err
}

// lesson returns the one that a visitor names. Without a name, the presenter gets the class's.
func (s *session) lesson(name string) (*tui.Lesson, error) {
	own := s.server.class.Lesson
	if own != nil && (name == "" && s.mayPresent() || name != "" && filepath.Base(name) == own.Name()) {
		return own, nil
	}
	lesson, err := tui.BuiltinLesson(name)
	if err != nil && own != nil {
		err = fmt.Errorf("%w, and this server has %s", err, own.Name())
	}
	return lesson, err
}

// opening returns the settings that an explorer starts from, and its lesson if it has one.
func (s *session) opening(r request) (settings model.Settings, lesson *tui.Lesson, err error) {
	last, presented := s.server.class.Settings()
	switch {
	case r.verb == tourVerb:
		if lesson, err = s.lesson(r.lesson); err == nil {
			settings, err = lesson.Settings(r.step, r.args)
		}
		settings.Data = s.server.resolve(settings.Data)
	case r.verb == followVerb && s.server.config.PresenterKeys == "":
		err = errors.New("this server has no presenter to follow; it was started without --presenter")
	case presented && (r.verb == followVerb || r.bare && s.mayPresent()):
		settings = last
	default:
		settings = r.settings
	}
	if err != nil {
		return settings, nil, UsageError{err}
	}
	settings.Theme, settings.Charset = r.settings.Theme, r.settings.Charset
	if settings.Data == "" {
		settings.Data = s.server.opening()
	}
	return settings.ForExplorer(), lesson, nil
}
