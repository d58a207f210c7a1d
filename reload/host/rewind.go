package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	file "github.com/molt-engine/molt/internal/stretch"
	"github.com/molt-engine/molt/reload/wire"
)

// travel replaces the game by one of the same code that starts from an earlier state.
func (h *Host) travel(ctx context.Context, to *stretch) error {
	if h.game == nil {
		return errNoGame
	}
	r := &reload{Host: h, source: h.tried, version: h.game.version, since: time.Now(), lap: time.Now(), from: to, keepLatest: true}
	untilEdited, stop := h.untilEdited(ctx, h.tried, nil)
	report, err := r.replace(ctx, untilEdited)
	stop()
	if _, crashed := errors.AsType[*crash](err); crashed {
		h.loop.Store(nil)
		h.reportFailure(err, h.game.playing())
	}
	if err != nil {
		return err
	}
	// What today's code makes of an old state is said once, and not at every turn of a loop.
	if r.describe(report); r.faults != nil || h.ailing.Load() || !slices.Equal(r.warnings, h.travelWarnings) {
		h.travelWarnings = r.warnings
		r.finish(wire.EventReloaded, "rewound")
	}
	h.game.warnings.release()
	return nil
}

// write puts a stretch's state where a new process can read it.
func (s *stretch) write(dir, parked string) (wire.Snapshot, error) {
	path := filepath.Join(dir, "rewound")
	return wire.Snapshot{Path: path, Size: len(s.state), Parked: parked, Tick: s.tick, Step: s.step}, os.WriteFile(path, s.state, 0o600)
}

// reapply gives a game that is about to replay a loop the values that have been set by hand.
func (h *Host) reapply(p *process) {
	for _, e := range h.editsSoFar() {
		_ = p.conn.Send(wire.Command{Op: wire.Ask, Early: true, Request: &wire.Request{Op: "set", Args: []string{e.Object, e.Path, e.Value}}}) // a death shows next
	}
}

// leaveLoop gives the game its real input again.
func (h *Host) leaveLoop(ctx context.Context) (wire.Answer, error) {
	if h.loop.Swap(nil) != nil {
		// A turn or a swap that is under way starts a process that replays, and that is the one to tell.
		if err := h.errand(ctx, func(context.Context) error { return nil }); err != nil {
			return wire.Answer{}, err
		}
	}
	return h.ask(ctx, wire.Request{Op: "live"})
}

func (h *Host) rewind(ctx context.Context, seconds float64) error {
	h.setPaused(true)
	if a, err := h.leaveLoop(ctx); err == nil {
		if _, future := h.history.around(a.Status.Step); future == 0 { // so that the present can be come back to
			_, _ = h.ask(ctx, wire.Request{Op: "mark"})
		}
	}
	to, ok := h.history.nearest(seconds)
	if !ok {
		return errors.New("nothing has been recorded")
	}
	return h.errand(ctx, func(ctx context.Context) error { return h.travel(ctx, &stretch{point: to}) })
}

func (h *Host) doLoop(ctx context.Context, args []string) (a wire.Answer, err error) {
	switch args[0] {
	case "save":
		if s := h.loop.Load(); s == nil || len(args) < 2 {
			return a, errors.New("saving needs a loop that is playing, and a file")
		} else if err = os.MkdirAll(filepath.Dir(args[1]), 0o777); err == nil {
			err = WriteFile(args[1], string(file.Stretch{Snapshot: s.state, Input: s.input}.Encode()))
		}
		return wire.Answer{Wrote: args[1:]}, err
	case "end":
		if a, err = h.ask(ctx, wire.Request{Op: "flush"}); err != nil {
			return a, err
		}
		s := h.history.takeStretch(a.Status.Step)
		if s == nil {
			return a, fmt.Errorf("a loop needs a start, and then from one tick to %d seconds of play", longestLoop)
		}
		h.loop.Store(s)
		return a, h.errand(ctx, func(ctx context.Context) error { return h.travel(ctx, s) })
	}
	h.history.takeStretch(0)
	if _, err = h.leaveLoop(ctx); err == nil && args[0] == "start" {
		if _, err = h.ask(ctx, wire.Request{Op: "mark"}); err == nil {
			h.history.markNewest()
		}
	}
	return a, err
}
