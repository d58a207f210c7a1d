package host

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/molt-engine/molt/reload/build"
	"github.com/molt-engine/molt/reload/wire"
)

// watch covers the folders that the game is now known to use, and reports whether any is new.
func (h *Host) watch() (added bool) {
	module, others := h.builder.Folders()
	added = h.watcher.Add(module, true)
	for _, dir := range others {
		added = h.watcher.Add(dir, false) || added
	}
	return added
}

// refresh makes the game run what is on disk, if that is not what was tried last.
func (h *Host) refresh(ctx context.Context, saved time.Time) {
	r := &reload{Host: h, since: saved, lap: saved}
	r.source = h.builder.Scan()
	if scenes := h.scenesSaved(); h.tried != nil && r.source.Content == h.tried.Content && (h.game.playing() || r.source.Stamp == h.tried.Stamp && !scenes) {
		h.tried.Stamp = r.source.Stamp
		return
	}
	r.phase("notice")
	if h.game.playing() {
		_ = h.game.post(ctx, wire.Command{Op: wire.Checkpoint}) // a death shows later
	}
	r.source = h.builder.Prepare(ctx, r.source)
	if h.watch() {
		h.unseen = time.Now()
	}
	h.broken = false
	switch err := r.run(ctx); {
	case err == nil || ctx.Err() != nil:
	case !errors.Is(err, errStale) && h.stillBroken(ctx, r.source):
		h.reportBuild(err)
	default:
		h.unseen = cmp.Or(h.unseen, saved)
		return
	}
	h.tried = r.source
}

var errStale = errors.New("the source has changed again")

// grace is how long a fault must last to be reported: a save in several steps passes through broken states.
const grace = 100 * time.Millisecond

func (h *Host) stillBroken(ctx context.Context, s *build.Source) bool {
	ctx, stop := h.untilEdited(ctx, s, nil)
	defer stop()
	select {
	case <-ctx.Done():
		return false
	case <-time.After(grace):
		return true
	}
}

// untilEdited returns a context that ends with errStale when the source is no longer s.
// Until stop has been called, nothing else may scan. Any other save is given to meanwhile, if that is not nil.
func (h *Host) untilEdited(ctx context.Context, s *build.Source, meanwhile func(saved time.Time)) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	var noticed time.Time
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case noticed = <-h.watcher.Changed:
				if h.builder.Scan().Content != s.Content {
					cancel(errStale)
				} else if meanwhile != nil {
					meanwhile(noticed)
				}
			}
		}
	}()
	return ctx, func() {
		cancel(nil)
		if <-done; !noticed.IsZero() {
			h.unseen = noticed
		}
	}
}
