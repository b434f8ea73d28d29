package jobs

import (
	"context"
	"slices"
)

// An interest is that of one who waits for an offer.
type interest struct {
	key    any
	offers chan any
	// answered is sent to when an offer is refused, and closed when the wait is over.
	answered chan struct{}
}

// Await waits until the work on a key offers something along the way that take accepts, or ctx ends.
// That work waits for take, which runs on the caller's goroutine, so that its panic is the caller's.
func Await[V any, K comparable](ctx context.Context, c *Cache, key K, take func(V) bool) error {
	own := &interest{key, make(chan any), make(chan struct{})}
	defer close(own.answered)
	c.mu.Lock()
	c.interests = append(c.interests, own)
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.interests = slices.DeleteFunc(c.interests, func(i *interest) bool { return i == own })
	}()
	for {
		select {
		case offered := <-own.offers:
			if take(offered.(V)) {
				return nil
			}
			own.answered <- struct{}{}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Offer hands a value to those who await one for the key. It must be called from within [Cached] for that key.
func Offer[V any, K comparable](c *Cache, key K, value V) {
	if c == nil {
		return
	}
	c.mu.Lock()
	waiting := slices.Clone(c.interests)
	c.mu.Unlock()
	for _, i := range waiting {
		if i.key != any(key) {
			continue
		}
		select {
		case i.offers <- value:
			<-i.answered
		case <-i.answered:
		}
	}
}
