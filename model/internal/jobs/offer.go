package jobs

import (
	"context"
	"slices"
)

// An interest is that of one who waits for an offer of a V. take is a func(V) bool.
type interest struct {
	key, take any
	met       chan struct{}
}

// Await waits until the work on a key offers something along the way that take accepts, or ctx ends.
// take runs on the goroutine of that work, which waits for it.
func Await[V any, K comparable](ctx context.Context, c *Cache, key K, take func(V) bool) error {
	own := &interest{key, take, make(chan struct{})}
	c.mu.Lock()
	c.interests = append(c.interests, own)
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.interests = slices.DeleteFunc(c.interests, func(i *interest) bool { return i == own })
	}()
	select {
	case <-own.met:
		return nil
	case <-ctx.Done():
		return ctx.Err()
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
		if i.key != any(key) { // only the work on its own key may touch an interest's take
			continue
		}
		if take, ok := i.take.(func(V) bool); ok && take(value) {
			i.take = nil
			close(i.met)
		}
	}
}
