package host

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/molt-engine/molt/reload/wire"
)

// controls is what Do shares with the host's own goroutine.
type controls struct {
	current atomic.Pointer[process]
	loop    atomic.Pointer[stretch] // that is playing
	ailing  atomic.Bool             // a crash is the last that was reported
	errands chan func(context.Context)
	history history

	mu    sync.Mutex
	pace  wire.Pace
	edits []wire.Edit
}

// Do carries out an operation. Any goroutine may call it.
func (h *Host) Do(ctx context.Context, r wire.Request) wire.Answer {
	err := CheckRequest(r)
	var a wire.Answer
	if err == nil {
		a, err = h.do(ctx, r)
	}
	if err != nil {
		return wire.Answer{Error: err.Error()}
	}
	if s := a.Status; s != nil {
		if s.Past, s.Future = h.history.around(s.Step); h.loop.Load() != nil {
			s.Loop = "playing"
		} else if h.history.marking() {
			s.Loop = "marking"
		}
		s.ImageBytes = h.display.ImageBytes()
		s.Unsaved = len(slices.DeleteFunc(h.editsSoFar(), func(e wire.Edit) bool { return !e.FromFile }))
	}
	return a
}

func (h *Host) do(ctx context.Context, r wire.Request) (a wire.Answer, err error) {
	var number float64
	if len(r.Args) > 0 {
		number, _ = strconv.ParseFloat(r.Args[0], 64)
	}
	switch r.Op {
	case "pause", "resume":
		h.setPaused(r.Op == "pause")
	case "step":
		h.setPaused(true)
		r.Args = []string{strconv.Itoa(max(1, int(number)))}
	case "speed":
		h.mu.Lock()
		h.pace.Speed = min(max(number, 0.01), 16)
		h.mu.Unlock()
	case "input":
		r.Args = append(slices.Clone(r.Args), "tap")
		var control int
		if control, err = h.Control(r.Args[0]); err == nil {
			h.display.Inject(control, r.Args[1])
		}
		r.Args[0] = strconv.Itoa(control)
	case "screenshot":
		return wire.Answer{Wrote: r.Args}, h.display.Screenshot(ctx, r.Args[0])
	case "log":
		h.SetLog(int(number))
		return a, nil
	case "restart":
		err = h.errand(ctx, h.startOver)
	case "reload":
		err = h.errand(ctx, h.reloadInFull)
	case "rewind":
		err = h.rewind(ctx, number)
	case "loop":
		a, err = h.doLoop(ctx, r.Args)
	case "save":
		r.Edits = h.editsSoFar()
	}
	if wrote := a.Wrote; err == nil {
		a, err = h.ask(ctx, r)
		a.Wrote = wrote
	}
	if err == nil && r.Op == "save" {
		a.Wrote, err = h.rewrite(a.Rewrites)
	}
	if err == nil {
		h.noteEdits(a.Edits, r.Op == "save")
	}
	return a, err
}

func (h *Host) setPaused(paused bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pace.Paused = paused
}

func (h *Host) presentPace() wire.Pace {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pace
}

var errNoGame = errors.New("the game is not running")

// ask sends a request to the game or, if that is being swapped, to the next.
func (h *Host) ask(ctx context.Context, r wire.Request) (wire.Answer, error) {
	const longestSwap, retry = 40 * time.Second, 10 * time.Millisecond
	for deadline := time.Now().Add(longestSwap); ; {
		p := h.current.Load()
		if p == nil {
			return wire.Answer{}, errNoGame
		}
		a, err := p.request(ctx, wire.Command{Op: wire.Ask, Request: &r, Pace: h.presentPace()})
		if !a.Again || time.Now().After(deadline) {
			return a, err
		}
		select {
		case <-ctx.Done():
			return a, ctx.Err()
		case <-time.After(retry):
		}
	}
}

// errand has the host's own goroutine do something.
func (h *Host) errand(ctx context.Context, work func(context.Context) error) error {
	result := make(chan error, 1)
	select {
	case h.errands <- func(ctx context.Context) { result <- work(ctx) }:
		if err := <-result; !errors.Is(err, errStale) {
			return err
		}
		return h.errand(ctx, work) // once the save has been dealt with
	case <-ctx.Done():
		return ctx.Err()
	}
}
