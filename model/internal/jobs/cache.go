package jobs

import (
	"context"
	"slices"
	"sync"
	"weak"
)

// A Cache keeps the most recently used results within a number of bytes, and also
// finds any other for as long as something refers to it. It is safe for concurrent
// use: those who want the same result at once work it out once. A nil Cache keeps nothing.
type Cache struct {
	limit int64
	gate  gate[any]

	mu        sync.Mutex
	entries   []*entry // the least recently used first
	bytes     int64    // of the entries that are kept
	interests []*interest
}

// An entry's key is of a type that only one kind of result has.
type entry struct {
	key   any
	bytes int64
	// kept holds the result alive, or is nil. find returns it, or nil once it has been collected.
	kept any
	find func() any
}

// NewCache returns an empty cache that keeps at most so many bytes alive.
func NewCache(bytes int64) *Cache { return &Cache{limit: bytes} }

// Limit returns the most bytes that the cache keeps alive.
func (c *Cache) Limit() int64 { return c.limit }

// Bytes returns the size of the results that the cache keeps alive.
func (c *Cache) Bytes() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}

// Peek returns the result for a key, or nil if the cache does not have it.
func Peek[V any, K comparable](c *Cache, key K) *V {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.key == any(key) })
	if i < 0 {
		return nil
	}
	e := c.entries[i]
	value, _ := e.find().(*V)
	c.entries = slices.Delete(c.entries, i, i+1)
	if value != nil {
		c.use(e, value)
	}
	return value
}

// Cached returns the result for a key, from the cache or else from compute, which also gives its size.
func Cached[V any, K comparable](ctx context.Context, c *Cache, key K, compute func() (*V, int64, error)) (*V, error) {
	if c != nil {
		leave, err := c.gate.enter(ctx, key)
		if err != nil {
			return nil, err
		}
		defer leave()
	}
	if value := Peek[V](c, key); value != nil {
		return value, nil
	}
	value, bytes, err := compute()
	if err != nil || c == nil {
		return value, err
	}
	pointer := weak.Make(value)
	find := func() any {
		if value := pointer.Value(); value != nil {
			return value
		}
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return e.kept == nil && e.find() == nil })
	c.use(&entry{key: key, bytes: bytes, find: find}, value)
	return value, nil
}

// use lists an entry as the latest, and lets go of the oldest until the rest fit.
func (c *Cache) use(latest *entry, value any) {
	c.entries = append(c.entries, latest)
	if latest.kept == nil && latest.bytes <= c.limit {
		latest.kept, c.bytes = value, c.bytes+latest.bytes
	}
	for _, e := range c.entries {
		if c.bytes > c.limit && e.kept != nil {
			e.kept, c.bytes = nil, c.bytes-e.bytes
		}
	}
}
