package server

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

var errUploads = errors.New("the server is busy with the data of others; try again later")

// An upload holds what is piped in until that has been read. Its bytes count as they arrive, so a slow one keeps no others out.
type upload struct {
	// all counts the bytes of every upload.
	all    *atomic.Int64
	limits Limits

	mu      sync.Mutex
	content []byte
	size    int64
	dropped bool
}

// Write takes more of the upload, or refuses it.
func (u *upload) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	n, limit := int64(len(p)), u.limits.Upload
	switch {
	case u.dropped:
		return 0, io.ErrClosedPipe
	case u.size+n > int64(limit):
		return 0, fmt.Errorf("your data is over this server's limit of %s; send a sample of its rows", &limit)
	case u.all.Add(n) > u.limits.uploadBytes():
		u.all.Add(-n)
		return 0, errUploads
	}
	u.content, u.size = append(u.content, p...), u.size+n
	return len(p), nil
}

// Read hands over an upload that has arrived whole.
func (u *upload) Read(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.content) == 0 {
		return 0, io.EOF
	}
	n := copy(p, u.content)
	u.content = u.content[n:]
	return n, nil
}

// drop lets go of the upload, and of any more that comes.
func (u *upload) drop() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.all.Add(-u.size)
	u.content, u.size, u.dropped = nil, 0, true
}

// receive takes in what is piped. It refuses packed data, whose size says nothing of what it would unpack to.
func (s *session) receive(u *upload) error {
	done := make(chan error, 1)
	go func() {
		defer s.visit.contain()
		_, err := io.Copy(u, s)
		done <- err
	}()
	select {
	case <-s.visit.ctx.Done():
		return s.visit.ctx.Err()
	case err := <-done:
		if err == nil && packed(u.content) {
			return errors.New("this server takes no compressed file, workbook or Parquet; unpack it, or save it as CSV")
		}
		return err
	}
}
