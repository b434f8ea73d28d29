package jobs

import (
	"context"
	"slices"
	"sync"
)

// A gate lets one goroutine at a time work on each key. Those who want the same
// thing wait, and then find it done; if the first gives up, the next takes over.
type gate[K comparable] struct {
	mu   sync.Mutex
	busy map[K]turn
}

// A turn is one job's work on a key.
type turn struct {
	ticket *ticket
	done   chan struct{}
}

// enter waits for its turn at a key, and returns the function that ends it.
func (g *gate[K]) enter(ctx context.Context, key K) (leave func(), err error) {
	for {
		g.mu.Lock()
		current, taken := g.busy[key]
		if !taken {
			if g.busy == nil {
				g.busy = map[K]turn{}
			}
			current = turn{ticketOf(ctx, standing{}), make(chan struct{})}
			g.busy[key] = current
		}
		g.mu.Unlock()
		if !taken {
			return func() {
				g.mu.Lock()
				defer g.mu.Unlock()
				delete(g.busy, key)
				close(current.done)
			}, nil
		}
		if err := awaitOther(ctx, current.ticket, current.done); err != nil {
			return nil, err
		}
	}
}

// A Memo keeps the answers to the last few questions, and works each out once however many ask.
type Memo[K comparable, V any] struct {
	Keep int

	gate    gate[K]
	mu      sync.Mutex
	answers []answer[K, V] // the newest first
}

// Get returns the answer for a key, from the memo or else from compute.
func (m *Memo[K, V]) Get(ctx context.Context, key K, compute func() (V, error)) (value V, err error) {
	leave, err := m.gate.enter(ctx, key)
	if err != nil {
		return value, err
	}
	defer leave()

	m.mu.Lock()
	answers := m.answers
	m.mu.Unlock()
	if i := slices.IndexFunc(answers, func(a answer[K, V]) bool { return a.key == key }); i >= 0 {
		return answers[i].value, nil
	}
	if value, err = compute(); err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.answers = append([]answer[K, V]{{key, value}}, m.answers[:min(len(m.answers), m.Keep-1)]...)
	}
	return value, err
}
