package host

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/wire"
)

// patch returns why the edit needs a swap after all, or "" and the errors of building.
func (r *reload) patch(ctx context.Context, edit *source.Edit) (swap string, err error) {
	game := r.game
	linked, whole, swap, err := r.link(ctx, edit)
	if linked == nil {
		return swap, err
	}
	r.latest = r.version
	if err := game.during(ctx, game.view.Hold); err != nil {
		return "the game stopped", nil
	}
	facts := r.version.Facts()
	done, err := game.ask(ctx, wire.Command{Op: wire.Apply, Patch: linked, Facts: &facts}, true)
	if _, refused := errors.AsType[refusal](err); refused {
		game.patcher = nil
		game.view.Show()
		return err.Error(), nil
	}
	if err == nil {
		r.phase("apply and tick")
		err = game.render(ctx)
	}
	if err != nil {
		r.undoPatch(ctx, err)
		return "", nil
	}
	game.view.Show()
	r.phase("frame")
	game.version, game.rough, r.event.Tick = r.version, !whole, done.Tick
	r.finish(wire.EventPatched, strings.TrimSpace("patched "+fault.Few(edit.Functions)))
	return "", nil
}

// link returns a patch, or a reason to swap, or an error of building.
func (r *reload) link(ctx context.Context, edit *source.Edit) (linked *patch.Patch, whole bool, swap string, err error) {
	untilEdited, stop := r.untilEdited(ctx, r.source, func(saved time.Time) { r.followFiles(ctx, saved) })
	compiled, err := r.game.patcher.Compile(untilEdited, r.version, edit)
	if err == nil {
		err = context.Cause(untilEdited)
	}
	if stop(); err != nil {
		return nil, false, "", err
	}
	r.phase("compile")
	if linked, err = r.game.patcher.Link(compiled); err != nil {
		return nil, false, err.Error(), nil
	}
	r.phase("link")
	return linked, compiled.Whole(), "", nil
}

// refine follows a patch from an excerpt with one from the whole game, while nobody is waiting.
func (h *Host) refine(ctx context.Context) {
	game := h.game
	r := &reload{Host: h, source: h.tried, version: game.version, since: time.Now(), lap: time.Now()}
	linked, _, swap, err := r.link(ctx, nil)
	if game.rough = errors.Is(err, errStale); linked != nil && len(linked.Jumps) > 0 {
		facts := r.version.Facts()
		_, failure := game.ask(ctx, wire.Command{Op: wire.Refine, Patch: linked, Facts: &facts}, false) // a death shows in the main loop
		if refused, ok := errors.AsType[refusal](failure); ok {
			game.patcher, swap = nil, refused.Error()
		}
	}
	if r.event.Reason = swap; swap != "" && h.latest == game.version {
		err = r.swap(ctx)
	}
	if err != nil && !errors.Is(err, errStale) && ctx.Err() == nil {
		h.reportBuild(err)
	}
}

// undoPatch brings the last good code back, from the checkpoint that preceded the patch.
func (r *reload) undoPatch(ctx context.Context, cause error) {
	if r.game.end(); ctx.Err() != nil {
		return
	}
	back := &reload{Host: r.Host, version: r.game.version, since: r.since, lap: time.Now()}
	_, err := back.replace(ctx, ctx)
	r.reportFailure(cause, err == nil)
	r.game.warnings.release()
}
