package server

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"

	"regpath/internal/shell"
	"regpath/model"
	"regpath/model/data"
	"regpath/tui"
)

// show prints one finished frame, of the data that is named or else of what is piped in.
func (s *session) show(r request) error {
	pty, _, hasTerminal := s.Pty()
	world, size := s.server.world, ssh.Window{Width: 120, Height: 40}
	pending := upload{all: &s.server.uploaded, limits: s.server.config.Limits}
	defer pending.drop()
	switch {
	case hasTerminal:
		size = ssh.Window{Width: pty.Window.Width, Height: pty.Window.Height - 2} // leaves the command and the next prompt in sight
	case s.visit.deniedPty.Load(): // the input is a keyboard, and would not end
		wish.Errorln(s, "regpath: your key is listed here without a terminal, so this is one frame")
	case r.settings.Data == "" || r.settings.Data == "-":
		if err := s.receive(&pending); err != nil {
			return err
		}
		if pending.size > 0 || r.settings.Data == "-" {
			r.settings.Data, world.Stdin, world.Cache = "-", &pending, s.server.ownCache()
		}
	}
	r.settings.Data = cmp.Or(r.settings.Data, s.server.opening())

	data, err := s.load(world, r.settings)
	pending.drop()
	if err != nil {
		return err
	}
	e := model.Explore(model.AsOneJob(s.visit.ctx), world, data, r.settings)
	if err := tui.Finish(e, nil); err != nil {
		return err
	}
	for _, note := range slices.Concat(data.Notes, e.State().Notes()) {
		wish.Errorln(s, shell.Note(note))
	}
	size = s.server.config.Limits.fit(cmp.Or(r.size, size))
	wish.Println(s, tui.Frame(e, environment(s.Environ()).terminal(), size.Width, size.Height))
	if !hasTerminal && world.Stdin == nil && r.verb != showVerb && !s.visit.deniedPty.Load() {
		wish.Errorln(s, "regpath: to explore this live:", s.command(r.settings.Args()))
	}
	return nil
}

func (s *session) load(world model.World, settings model.Settings) (*data.Data, error) {
	if world.Stdin != nil {
		s.server.reading.Lock()
		defer s.server.reading.Unlock()
	}
	return model.Load(s.visit.ctx, world, settings)
}

// packed reports whether content may unpack to far more than its size: it is gzip, bzip2, zstd, Parquet, or zip, which a workbook is.
func packed(content []byte) bool {
	head := content[:min(len(content), 16)]
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	holds := func(mark string) bool { return bytes.Contains(head, []byte(mark)) }
	zstd := starts("\x28\xb5\x2f\xfd") || holds("\x2a\x4d\x18") // the second starts a frame that is skipped
	parquet := starts("PAR1") && bytes.HasSuffix(content, []byte("PAR1"))
	return starts("\x1f\x8b") || holds("1AY&SY") || holds("PK\x03\x04") || zstd || parquet
}
