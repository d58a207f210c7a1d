package host

import (
	"context"
	"errors"
	"sync"

	"github.com/molt-engine/molt/reload/wire"
)

// requests is those that a process has not answered yet. They may come from any goroutine.
type requests struct {
	mu      sync.Mutex
	last    int
	waiting map[int]chan *wire.Answer
}

func (p *process) request(ctx context.Context, c wire.Command) (wire.Answer, error) {
	if p.hung.Load() != nil {
		return wire.Answer{}, errors.New("the game is stuck")
	}
	answer, r := make(chan *wire.Answer, 1), &p.requests
	r.mu.Lock()
	if r.last++; r.waiting == nil {
		r.waiting = map[int]chan *wire.Answer{}
	}
	c.ID, r.waiting[r.last] = r.last, answer
	r.mu.Unlock()
	defer r.take(c.ID)
	_ = p.conn.Send(c) // a death shows next
	select {
	case a := <-answer:
		if a.Error != "" {
			return *a, errors.New(a.Error)
		}
		return *a, nil
	case <-p.exited:
		return wire.Answer{Again: p.replaced.Load()}, errNoGame
	case <-ctx.Done():
		return wire.Answer{}, ctx.Err()
	}
}

// take returns where an answer goes, or nil.
func (r *requests) take(id int) chan *wire.Answer {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer delete(r.waiting, id)
	return r.waiting[id]
}
