package host

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/build"
	"github.com/molt-engine/molt/reload/wire"
)

// process is one process of the game.
type process struct {
	version *build.Version // that it runs, patches included
	patcher *build.Patcher // nil if it takes no patches
	rough   bool           // some of its code was compiled from an excerpt
	program *build.Program
	dir     string
	cmd     *exec.Cmd
	stderr  *traceCatcher
	conn    *wire.Conn
	view    View

	warnings heldBack
	requests requests
	replaced atomic.Bool // it is ending because another has taken over
	replayed chan struct{}

	mourned   bool // it has ended, and that has been reported
	hangKnown bool // it is hung, and that has been reported

	queued  chan struct{}
	done    chan wire.Notice
	alarm   chan struct{} // hung has changed
	quit    chan struct{}
	exited  chan struct{} // closed once all that it said has been heard
	death   *crash        // set by then
	reading sync.Mutex    // held while its notices are being read
	hung    atomic.Pointer[string]
	saved   atomic.Pointer[wire.Snapshot]
}

func (p *process) read(h *Host) {
	defer p.reading.Unlock()
	quit := sync.OnceFunc(func() { close(p.quit) })
	for {
		n, err := p.conn.Notice()
		if err != nil {
			return
		}
		switch n.Kind {
		case wire.Queued:
			offer(p.queued, struct{}{})
		case wire.Done:
			offer(p.done, n)
		case wire.Saved:
			p.saved.Store(&n.Snapshot)
			fallthrough
		case wire.Recorded:
			if !p.replaced.Load() {
				h.history.add(n)
			}
		case wire.Replayed:
			offer(p.replayed, struct{}{})
		case wire.Answered:
			offer(p.requests.take(n.ID), n.Answer)
		case wire.Sounding:
			h.play(n.Voices)
		case wire.Warned:
			p.warnings.add(wire.Event{Event: wire.EventWarning, Message: n.Text, Faults: n.Faults})
		case wire.Adjusted:
			h.display.Change(n.Before, n.After)
		case wire.Hung, wire.Recovered:
			if p.hung.Store(nil); n.Kind == wire.Hung {
				p.hung.Store(&n.Text)
			}
			offer(p.alarm, struct{}{})
		case wire.Quit:
			quit()
		}
	}
}

// offer drops an answer that nobody waited for.
func offer[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}

// await returns what a channel delivers, unless the process dies or hangs first.
func await[T any](ctx context.Context, p *process, from <-chan T) (v T, err error) {
	for p.hung.Load() == nil {
		select {
		case v = <-from:
			return v, nil
		case <-p.alarm:
		case <-ctx.Done():
			return v, context.Cause(ctx)
		case <-p.exited:
			select {
			case v = <-from:
				return v, nil
			default:
				return v, p.failure()
			}
		}
	}
	return v, p.failure()
}

// gone waits for a process whose connection has broken, and says why it ended.
func (p *process) gone(ctx context.Context) error {
	_, err := await[struct{}](ctx, p, nil)
	return err
}

// post returns once the game's next tick is sure to see a command.
func (p *process) post(ctx context.Context, c wire.Command) error {
	if p.conn == nil || p.mourned {
		return nil
	}
	select {
	case <-p.queued: // of a command that was given up on
	default:
	}
	if p.conn.Send(c) != nil {
		return p.gone(ctx)
	}
	_, err := await(ctx, p, p.queued)
	return err
}

// refusal is a command that the game could not carry out.
type refusal struct {
	text   string
	faults fault.List
}

func (r refusal) Error() string { return r.text }

func (p *process) answer(ctx context.Context) (wire.Notice, error) {
	n, err := await(ctx, p, p.done)
	if err == nil && n.Text != "" {
		err = refusal{n.Text, n.Faults}
	}
	return n, err
}

// ask has a command carried out. A game that is not paused is given a tick for that.
func (p *process) ask(ctx context.Context, c wire.Command, tick bool) (wire.Notice, error) {
	if err := p.post(ctx, c); err != nil {
		return wire.Notice{}, err
	}
	if tick {
		p.view.Tick()
	}
	return p.answer(ctx)
}

// during calls one of the view's methods that wait.
func (p *process) during(ctx context.Context, wait func()) error {
	done := make(chan struct{})
	go func() {
		wait()
		close(done)
	}()
	_, err := await(ctx, p, done)
	return err
}

func (p *process) render(ctx context.Context) error {
	rendered := false
	if err := p.during(ctx, func() { rendered = p.view.Render() }); err != nil || rendered {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 5*time.Second, &crash{what: "the window lost its connection to the game"})
	defer cancel()
	return p.gone(ctx)
}

// playing reports whether there is a process, and it is neither dead nor hung.
func (p *process) playing() bool {
	if p == nil || p.mourned || p.hung.Load() != nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// snapshot returns the newest state of the game, which is zero if there is none.
func (p *process) snapshot() wire.Snapshot {
	if p == nil || p.saved.Load() == nil {
		return wire.Snapshot{}
	}
	return *p.saved.Load()
}

// end kills the process if it is alive, and frees all but its snapshots. It may be called again.
func (p *process) end() {
	if p == nil {
		return
	}
	if p.mourned = true; p.cmd != nil {
		select {
		case <-p.exited:
		default:
			_ = p.cmd.Process.Kill() // it may have just ended
			select {
			case <-p.exited:
			case <-time.After(2 * time.Second): // a thread that is stuck in the system can hold up even a kill
			}
		}
	}
	if p.conn != nil {
		p.conn.Close()
	}
	p.warnings.release()
	p.view.Close()
	p.view, p.patcher = headless{}, nil
	os.Remove(p.program.Boot)
}
