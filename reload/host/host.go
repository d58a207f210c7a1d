// Package host keeps a game running while its source changes. It watches, builds, and then patches the game's
// process or swaps it for another; it holds the checkpoints from which a game that has died goes on. It has no window.
package host

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/build"
	"github.com/molt-engine/molt/reload/watch"
	"github.com/molt-engine/molt/reload/wire"
)

// Options configures a Host.
type Options struct {
	Dir   string // of the game's main package
	Patch bool   // whether to patch where that is possible
	Debug bool
	Seed  uint64
	Scene string

	Stdout   *os.File
	Stderr   io.Writer
	Report   func(wire.Event)      // may be called from any goroutine
	Progress func(done, total int) // of a long build
	SetLog   func(level int)
	Control  func(name string) (int, error) // finds one in scene.Devices
}

// Host runs one game.
type Host struct {
	Options
	workspace *workspace
	builder   *build.Builder
	watcher   *watch.Watcher
	display   Display
	controls
	clips clips

	game           *process       // the last that ran well; it may have died since
	latest         *build.Version // the last that compiled
	tried          *build.Source  // the last that was built, or failed to
	broken         bool           // that failed
	unseen         time.Time      // of a save that has been noticed but not looked at
	faults         fault.List     // of the last edit to scene files
	faultsDue      <-chan time.Time
	scenes         string // what scenesSaved last saw
	travelWarnings []string
	sizes          map[string]int // of each part of the state in the last swap
}

// Open checks that there is a game to run. Close must follow.
func Open(ctx context.Context, o Options) (_ *Host, err error) {
	h := &Host{Options: o, controls: controls{errands: make(chan func(context.Context)), pace: wire.Pace{Speed: 1}}, clips: clips{byName: map[string]*clip{}}}
	if h.workspace, err = newWorkspace(); err != nil {
		return nil, err
	}
	h.builder, err = build.Open(ctx, build.Options{Dir: o.Dir, Work: h.workspace.dir, Patch: o.Patch, Debug: o.Debug, Progress: o.Progress})
	if err == nil {
		h.watcher, err = watch.New(watch.Interval, func(err error) { h.Warn(err.Error()) })
	}
	if err != nil {
		h.workspace.remove()
		return nil, err
	}
	return h, nil
}

// Molt returns the version of molt that the game uses, which is empty for a checkout.
func (h *Host) Molt() string { return h.builder.Molt() }

// Close removes the host's files. Run must have returned.
func (h *Host) Close() {
	h.watcher.Close()
	h.workspace.remove()
}

// Run plays the game on a display, or headless if that is nil, until the context ends or the game quits.
func (h *Host) Run(ctx context.Context, display Display) error {
	if h.display = display; display == nil {
		h.display = headless{}
	}
	defer func() { h.game.end() }()
	h.watch()
	if stop, err := h.serve(ctx); err != nil {
		h.Warn("sandbox ctl cannot reach this game: " + err.Error())
	} else {
		defer stop()
	}
	for h.unseen = time.Now(); ctx.Err() == nil; {
		if saved := h.unseen; !saved.IsZero() {
			h.unseen = time.Time{}
			h.refresh(ctx, saved)
			h.followFiles(ctx, saved)
			h.tidy()
			continue
		}
		if h.game.playing() && h.game.rough && h.game.patcher != nil {
			h.refine(ctx)
			h.tidy()
			continue
		}
		game := h.game
		if game == nil {
			game = new(process) // whose channels never deliver
		}
		exited := game.exited
		if game.mourned {
			exited = nil
		}
		select {
		case <-ctx.Done():
		case <-game.quit:
			return nil
		case h.unseen = <-h.watcher.Changed:
		case <-h.faultsDue:
			h.reportFiles(h.faults)
		case work := <-h.errands:
			work(ctx)
			h.tidy()
		case <-game.replayed:
			if loop := h.loop.Load(); loop != nil && errors.Is(h.travel(ctx, loop), errStale) {
				offer(game.replayed, struct{}{})
			} else if h.loop.Load() == nil { // a failure has ended the loop, and the game waits for more input
				go h.ask(ctx, wire.Request{Op: "live"})
			}
			h.tidy()
		case <-exited:
			h.mourn(game.failure())
		case <-game.alarm:
			h.noteHang()
		case <-h.display.Changed():
			_ = game.post(ctx, wire.Command{Op: wire.Resize, Window: h.display.Window()}) // a death shows next time round
		}
	}
	return nil
}

// startOver makes a new game of the newest code that compiled.
func (h *Host) startOver(ctx context.Context) error {
	if h.latest == nil {
		return errNoGame
	}
	h.loop.Store(nil)
	return (&reload{Host: h, source: h.tried, version: h.latest, since: time.Now(), lap: time.Now(), fresh: true}).swap(ctx)
}

func (h *Host) reloadInFull(ctx context.Context) error {
	if h.latest == nil {
		return errNoGame
	}
	return (&reload{Host: h, source: h.tried, version: h.latest, since: time.Now(), lap: time.Now(), inFull: true}).swap(ctx)
}

// tidy removes the files that no reload can need any more.
func (h *Host) tidy() {
	if h.game == nil {
		h.builder.Keep(nil, h.latest)
		h.workspace.keep()
		return
	}
	h.builder.Keep(h.game.program, h.latest, h.game.version)
	h.workspace.keep(h.game.dir, h.game.snapshot().Path)
}
