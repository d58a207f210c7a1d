package host

import (
	"slices"
	"sync"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// history is the states that a game can be rewound to, and the input between them. Any goroutine may use it.
type history struct {
	mu     sync.Mutex
	points []point // oldest first
	input  []scene.Devices
	first  int // the step of input[0]
	rate   int // ticks a second, as far as is known
	mark   *point
}

type point struct {
	tick, step int
	state      []byte
}

func (h *history) reset() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.points, h.input, h.first, h.mark = nil, nil, 0, nil
}

// add takes in a notice. Play that goes on from an earlier step replaces what followed that.
func (h *history) add(n wire.Notice) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := n.Snapshot.Step
	if from := now - len(n.Input); from < now {
		if from < h.first || from > h.first+len(h.input) {
			h.input, h.first = nil, from
		}
		h.input = append(h.input[:from-h.first], n.Input...)
		h.points = slices.DeleteFunc(h.points, func(p point) bool { return p.step > from })
	}
	if h.rate = max(n.TickRate, 1); len(n.State) > 0 {
		h.points = append(slices.DeleteFunc(h.points, func(p point) bool { return p.step >= now }), point{n.Snapshot.Tick, now, n.State})
	}
	size, kept := 0, len(h.points)
	for ; kept > 0 && (kept == len(h.points) || now-h.points[kept].step < wire.HistorySeconds*h.rate); kept-- {
		if size += len(h.points[kept-1].state); size > wire.HistoryBytes {
			break
		}
	}
	h.points = slices.Delete(h.points, 0, kept)
	needed := now
	if h.mark != nil && (now < h.mark.step || now-h.mark.step > longestLoop*h.rate) {
		h.mark = nil
	} else if h.mark != nil {
		needed = h.mark.step
	}
	if needed > h.first && needed <= h.first+len(h.input) {
		h.input, h.first = h.input[needed-h.first:], needed
	}
}

const longestLoop = 600 // seconds

// around returns how many seconds lie before and after a step.
func (h *history) around(step int) (past, future float64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.points) == 0 {
		return 0, 0
	}
	return float64(max(0, step-h.points[0].step)) / float64(h.rate), float64(max(0, h.points[len(h.points)-1].step-step)) / float64(h.rate)
}

// nearest returns the point closest to some seconds before the newest.
func (h *history) nearest(secondsAgo float64) (_ point, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.points) == 0 {
		return point{}, false
	}
	want := float64(h.points[len(h.points)-1].step) - secondsAgo*float64(h.rate)
	distance := func(p point) float64 { return max(float64(p.step)-want, want-float64(p.step)) }
	return slices.MinFunc(h.points, func(a, b point) int { return int(distance(a) - distance(b)) }), true
}

// markNewest makes the newest point the start of a stretch.
func (h *history) markNewest() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.mark = new(h.points[len(h.points)-1])
}

func (h *history) marking() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.mark != nil
}

// takeStretch returns the play from the mark to a step, or nil, and drops the mark.
func (h *history) takeStretch(to int) *stretch {
	h.mu.Lock()
	defer h.mu.Unlock()
	mark := h.mark
	if h.mark = nil; mark == nil || to <= mark.step || mark.step < h.first || to > h.first+len(h.input) {
		return nil
	}
	return &stretch{*mark, slices.Clone(h.input[mark.step-h.first : to-h.first])}
}

// stretch is a state, and the input of the ticks after it, if they are to be replayed.
type stretch struct {
	point
	input []scene.Devices
}
