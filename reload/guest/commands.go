package guest

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/internal/value"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

func (g *Guest) serve(c wire.Command) {
	g.watchdog.begin(loadPatience)
	defer g.watchdog.end()
	switch c.Op {
	case wire.Start:
		g.window, g.begun = c.Window, true
		followPlayer(g.Scene().Window(), c.Window)
		g.answer(nil, g.runner.Start(g.setup.Seed))
	case wire.Restore:
		g.window, g.begun, g.steps, g.replay, g.replaying = c.Window, true, c.From.Step, c.Replay, c.Replay != nil
		interval := g.recordInterval(c.From.Size, 0)
		g.recordAt = (g.steps/interval + 1) * interval // a multiple, so that swaps neither hasten it nor put it off
		g.answer(g.restore(c.From))
	case wire.Run:
		g.paused, g.unproven, g.pace = false, true, c.Pace
	case wire.Checkpoint:
		g.checkpoint()
	case wire.Handover:
		for _, s := range g.stepping {
			g.reply(s.id, &wire.Answer{Error: "a reload came before the last step"})
		}
		g.paused, g.stepping = true, nil
		g.answer(g.handover())
	case wire.Commit:
		g.process.Commit(c.Failed)
		g.answer(nil, nil)
		os.Exit(0)
	case wire.Rollback:
		g.process.Rollback()
		g.runner.StartGoroutines()
	case wire.Apply, wire.Refine:
		err := patch.Apply(c.Patch)
		if err == nil {
			g.process.Patched(uintptr(c.Patch.Code.At), *c.Facts)
		}
		if err != nil || c.Op == wire.Refine {
			g.answer(nil, err)
			return
		}
		g.unproven = true
		g.process.Persisted()
	case wire.Follow:
		g.followFiles()
		g.unproven = true
	case wire.Check:
		found := g.runner.CheckFiles()
		g.notify(wire.Notice{Kind: wire.Done, Faults: fault.Of(found.Faults), Checked: &wire.Checked{Files: found.Files, Fixed: found.Fixed, Schema: g.runner.JSONSchema()}})
	case wire.Ask:
		g.ask(c)
	case wire.Resize:
		followPlayer(g.Scene().Window(), c.Window)
		followPlayer(&g.window, c.Window)
	}
}

func (g *Guest) answer(report *snapshot.Report, err error) {
	n := wire.Notice{Kind: wire.Done, Report: report}
	if err != nil {
		n.Text = err.Error()
		n.Faults, _ = errors.AsType[fault.List](err)
	}
	g.notify(n)
}

// followPlayer copies what the player can change of a real window, if there is one.
func followPlayer(w *scene.Window, real scene.Window) {
	if real != (scene.Window{}) {
		w.Width, w.Height, w.Fullscreen, w.Focused = real.Width, real.Height, real.Fullscreen, real.Focused
	}
}

func (g *Guest) restore(from wire.Snapshot) (report *snapshot.Report, err error) {
	if g.process.Parked, err = readParked(from.Parked); err != nil {
		return nil, err
	}
	gc := debug.SetGCPercent(-1) // nearly all that is allocated now stays
	err = readSnapshot(from, func(data []byte) (err error) {
		report, err = g.process.Restore(data)
		return err
	})
	debug.SetGCPercent(gc)
	if err != nil {
		return nil, fmt.Errorf("the game's state cannot be restored: %w", err)
	}
	if g.window != (scene.Window{}) {
		g.Scene().Window().Focused = g.window.Focused
	}
	g.runner.Resume()
	g.followFiles()
	g.retyped = report.Retyped
	return report, nil
}

func (g *Guest) followFiles() {
	edited, err := g.runner.FollowFiles()
	g.proof.Edited, g.proof.Faults = edited, fault.Of(err)
}

// checkFiles lists what a change of types has left behind in scene files, used or not. Nobody waits for it.
func (g *Guest) checkFiles() {
	if err := g.runner.CheckFiles().Faults; err != nil {
		g.warnOf(err)
	}
}

// warmHeap has the system hand over memory while the old game still plays, rather than page by page during the pause.
func warmHeap(size int) {
	const worthwhile = 1 << 20
	if size < worthwhile {
		return
	}
	memory := make([]byte, 3*size)
	for i := 0; i < len(memory); i += os.Getpagesize() {
		memory[i] = 1
	}
	runtime.GC()
}

func (g *Guest) handover() (*snapshot.Report, error) {
	report := new(snapshot.Report)
	for _, name := range g.runner.StopGoroutines() {
		report.Warnings = append(report.Warnings, fmt.Sprintf("goroutine %s did not return within a second of its context being cancelled, and ended with the old process", name))
	}
	report.Warnings = append(report.Warnings, strayGoroutines()...)
	err := g.save(g.process.Handover)
	for tries := 1; errors.Is(err, value.ErrChanged) && tries < 10; tries++ {
		g.process.Rollback()
		err = g.save(g.process.Handover)
	}
	return report, err
}

func (g *Guest) checkpoint() {
	err := g.save(g.process.Checkpoint)
	if err == nil {
		g.saveAfter, g.saveFails = time.Now().Add(checkpointEvery), 0
		return
	}
	const triesBeforeWarning = 20
	g.saveAfter = time.Now().Add(checkpointEvery / triesBeforeWarning)
	if g.saveFails++; g.saveFails == triesBeforeWarning {
		g.warn(fmt.Sprintf("no checkpoint could be taken for a second, so a crash now would lose more than that: %v", err))
	}
}

func (g *Guest) save(take func([]byte) ([]byte, error)) error {
	saved, err := g.files.write(take, g.process.Parked)
	if err == nil {
		g.notify(g.withInput(wire.Notice{Kind: wire.Saved, Snapshot: saved}))
	}
	return err
}
