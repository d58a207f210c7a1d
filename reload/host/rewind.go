package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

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
