package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/reload/build"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/wire"
)

// reload is one attempt to make the game run a version of its source.
type reload struct {
	*Host
	source     *build.Source // nil when going back to earlier code
	version    *build.Version
	fresh      bool     // leave the state behind
	from       *stretch // take this state in place of the present one
	inFull     bool     // use Go's linker
	keepLatest bool     // the version is not the newest

	since, lap time.Time
	event      wire.Event
	warnings   []string
	faults     fault.List // in scene files
}

// run returns the errors of building. What goes wrong in the game, it reports itself.
func (r *reload) run(ctx context.Context) (err error) {
	if r.version, err = r.builder.Version(r.source); err != nil {
		return err
	}
	if r.game == nil {
		return r.swap(ctx)
	}
	edit := r.builder.Changes(r.game.version, r.version)
	r.warnings = edit.Notes
	if r.game.playing() && r.game.patcher != nil && edit.Swap == "" {
		if edit.Swap, err = r.patch(ctx, &edit); edit.Swap == "" {
			return err
		}
	}
	if r.Patch {
		r.event.Reason = edit.Swap
	}
	return r.swap(ctx)
}

// swap replaces the game's process, unless the source changes first.
func (r *reload) swap(ctx context.Context) error {
	fresh, playing, checkpoint := r.fresh || r.game.snapshot().Path == "" && !r.game.playing(), r.game.playing(), r.game.snapshot()
	if r.game != nil && !playing && !r.game.mourned {
		r.mourn(r.game.failure())
	}
	first := r.game == nil
	if r.fresh = fresh; !fresh {
		r.from = r.loop.Load()
	}
	untilEdited, stop := r.untilEdited(ctx, r.source, nil)
	report, err := r.replace(ctx, untilEdited)
	stop()
	_, crashed := errors.AsType[*crash](err)
	_, refused := errors.AsType[refusal](err)
	switch {
	case crashed || refused:
		r.reportFailure(err, r.game.playing())
		return nil
	case err != nil:
		return err
	case first:
		r.finish(wire.EventReady, "ready")
		r.explainLimits()
	case fresh:
		r.warnings = nil
		r.finish(wire.EventReady, "restarted")
	default:
		if !playing {
			r.event.Reason = fmt.Sprintf("resumed from the checkpoint at tick %d", checkpoint.Tick)
		}
		r.describe(report)
		r.finish(wire.EventReloaded, "reloaded")
	}
	return nil
}

// replace is the transaction: the old process plays on, from where it was, unless the new one has ticked and drawn.
// The second context may end early, and counts until the new code runs.
func (r *reload) replace(ctx, abandon context.Context) (report *snapshot.Report, err error) {
	next, err := r.start(abandon, r.Patch && r.game != nil && !r.inFull)
	if err != nil {
		next.end()
		return nil, err
	}
	r.phase("start")
	paused := time.Now()
	old := r.game
	handedOver, err := r.pause(ctx, old)
	state := old.snapshot()
	if err == nil && r.from != nil {
		state, err = r.from.write(next.dir, state.Parked)
	}
	if err == nil {
		r.phase("snapshot")
		report, err = r.begin(ctx, abandon, next, state)
	}
	if err != nil {
		next.replaced.Store(true)
		next.end()
		r.resume(ctx, old, handedOver)
		return nil, err
	}
	r.event.PauseMs = ms(r.lap.Sub(paused))
	if r.current.Store(next); old != nil {
		old.replaced.Store(true)
	}
	next.view.Show()
	r.phase("frame")
	if handedOver {
		_, _ = old.ask(ctx, wire.Command{Op: wire.Commit, Failed: report.Failed}, false) // if its hooks fail, it goes all the same
	}
	old.end()
	if r.game = next; r.Patch && r.builder.CannotPatch() == "" {
		next.patcher = r.builder.NewPatcher(next.program)
	}
	return report, nil
}

// start builds the version and launches it, if possible without Go's linker. The process must be ended, even after an error.
func (r *reload) start(ctx context.Context, relink bool) (_ *process, err error) {
	var program *build.Program
	if !r.inFull {
		program = r.builder.Linked(r.version)
	}
	if relink && program == nil {
		compiled, err := r.builder.CompileOutline(ctx, r.version)
		if err != nil {
			return nil, err
		}
		r.phase("compile")
		if program, err = r.builder.Relink(compiled); err != nil {
			r.event.Details = append(r.event.Details, "Go's linker was needed: "+err.Error())
		}
	}
	if program != nil {
		r.phase("relink")
	} else if program, err = r.linkInFull(ctx); err != nil {
		return nil, err
	}
	if r.source != nil && !r.keepLatest {
		r.latest = r.version
	}
	next, err := r.launch(ctx, r.version, program)
	if _, crashed := errors.AsType[*crash](err); crashed && program.Boot != "" {
		if next.end(); next.cmd.ProcessState.ExitCode() == patch.BootRefused {
			return r.start(ctx, false)
		}
	}
	return next, err
}

func (r *reload) linkInFull(ctx context.Context) (*build.Program, error) {
	if err := r.builder.Compile(ctx, r.version); err != nil {
		return nil, err
	}
	r.phase("compile")
	defer r.phase("link")
	program, err := r.builder.Link(ctx, r.version)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return program, nil
}

// pause stops the old game between two ticks and has it write its state. One that dies meanwhile has left a checkpoint.
func (r *reload) pause(ctx context.Context, old *process) (handedOver bool, err error) {
	if !old.playing() {
		return false, nil
	}
	var done wire.Notice
	if err = old.during(ctx, old.view.Hold); err == nil && !r.fresh && r.from == nil {
		done, err = old.ask(ctx, wire.Command{Op: wire.Handover}, true)
	}
	if failure, crashed := errors.AsType[*crash](err); crashed {
		r.mourn(failure)
		r.fresh = r.fresh || old.snapshot().Path == ""
		r.event.Reason = fmt.Sprintf("resumed from the checkpoint at tick %d", old.snapshot().Tick)
		return false, nil
	}
	if done.Report != nil {
		r.warnings = append(r.warnings, done.Report.Warnings...)
	}
	return !r.fresh && r.from == nil, err
}

func (r *reload) resume(ctx context.Context, old *process, handedOver bool) {
	if handedOver && old.post(ctx, wire.Command{Op: wire.Rollback}) == nil {
		_, _ = old.ask(ctx, wire.Command{Op: wire.Run, Pace: r.presentPace()}, false) // a death shows in the main loop
	}
	if old != nil && !old.mourned {
		old.view.Show()
	}
}

// begin gives a new process its state, its first tick and its first frame.
func (r *reload) begin(ctx, abandon context.Context, next *process, state wire.Snapshot) (*snapshot.Report, error) {
	c := wire.Command{Op: wire.Start, Window: r.display.Window()}
	if !r.fresh {
		c.Op, c.From = wire.Restore, state
		next.saved.Store(&state)
	} else {
		r.forgetPlay()
	}
	if r.from != nil {
		c.Replay = r.from.input
	}
	next.view.Press()
	next.view.Tick() // the second of its warm-ups
	begun, err := next.ask(abandon, c, true)
	if err != nil {
		return nil, err
	}
	if r.phase("restore"); c.Replay != nil {
		r.reapply(next)
	}
	ticked, err := next.ask(ctx, wire.Command{Op: wire.Run, Pace: r.presentPace()}, false)
	if err != nil {
		return nil, err
	}
	r.phase("tick")
	r.event.Tick, r.faults = ticked.Tick, ticked.Faults
	return begun.Report, next.render(ctx)
}
