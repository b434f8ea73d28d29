package model

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
)

// A Cache keeps the most recently used solutions within a number of bytes.
// It goes by the content of the data, and is safe for concurrent use: explorations
// that want the same solution at once work it out once.
// A nil Cache keeps nothing.
type Cache struct {
	limit int64
	gate  gate[cacheKey]

	mu      sync.Mutex
	entries []cacheEntry // the least recently used first
	bytes   int64
}

type cacheKey struct {
	digest [sha256.Size]byte
	spec   spec
}

type cacheEntry struct {
	key      cacheKey
	solution Solution // without its Data, which would keep a whole table alive
}

// NewCache returns an empty cache that holds at most so many bytes.
func NewCache(bytes int64) *Cache { return &Cache{limit: bytes} }

// size allows for the scan and the probe that will be kept with the spectrum.
func (e cacheEntry) size() int64 {
	const scanBytes = 16 << 10
	return e.solution.Spectrum.Bytes() + scanBytes + 8*mostProbePoints*int64(e.solution.Spectrum.Rank())
}

// reserve waits until no one else is solving the same, and returns the function that lets the next in.
func (c *Cache) reserve(ctx context.Context, d *Data, s spec) (release func(), err error) {
	if c == nil {
		return func() {}, nil
	}
	return c.gate.enter(ctx, cacheKey{d.design.digest(), s})
}

func (c *Cache) get(d *Data, s spec) (*Solution, bool) {
	if c == nil {
		return nil, false
	}
	key := cacheKey{d.design.digest(), s}
	c.mu.Lock()
	defer c.mu.Unlock()
	i := c.index(key)
	if i < 0 {
		return nil, false
	}
	entry := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), entry)
	entry.solution.Data = d
	return &entry.solution, true
}

func (c *Cache) put(s *Solution) {
	if c == nil {
		return
	}
	entry := cacheEntry{cacheKey{s.Data.design.digest(), s.spec}, *s}
	entry.solution.Data = nil
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry.size() > c.limit || c.index(entry.key) >= 0 {
		return
	}
	c.entries, c.bytes = append(c.entries, entry), c.bytes+entry.size()
	for c.bytes > c.limit {
		c.bytes -= c.entries[0].size()
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}

func (c *Cache) index(key cacheKey) int {
	return slices.IndexFunc(c.entries, func(e cacheEntry) bool { return e.key == key })
}
