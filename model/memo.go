package model

import (
	"context"
	"slices"
	"sync"
)

// A gate lets one goroutine at a time work on each key. Those who want the same
// thing wait, and then find it done; if the first gives up, the next takes over.
type gate[K comparable] struct {
	mu   sync.Mutex
	busy map[K]chan struct{}
}

// enter waits for its turn at a key, and returns the function that ends it.
func (g *gate[K]) enter(ctx context.Context, key K) (leave func(), err error) {
	for {
		g.mu.Lock()
		done, taken := g.busy[key]
		if !taken {
			if g.busy == nil {
				g.busy = map[K]chan struct{}{}
			}
			done = make(chan struct{})
			g.busy[key] = done
		}
		g.mu.Unlock()
		if !taken {
			return func() {
				g.mu.Lock()
				defer g.mu.Unlock()
				delete(g.busy, key)
				close(done)
			}, nil
		}
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

type answer[K comparable, V any] struct {
	key   K
	value V
}

// A memo keeps the answers to the last few questions, and works each out once however many ask.
type memo[K comparable, V any] struct {
	keep int

	gate    gate[K]
	mu      sync.Mutex
	answers []answer[K, V] // the newest first
}

func (m *memo[K, V]) get(ctx context.Context, key K, compute func() (V, error)) (value V, err error) {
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
		m.answers = append([]answer[K, V]{{key, value}}, m.answers[:min(len(m.answers), m.keep-1)]...)
	}
	return value, err
}
