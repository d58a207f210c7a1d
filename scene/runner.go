package scene

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/scenefile"
)

// Runner is the outside of a scene, for whatever owns the main loop: molt.Run, the sandbox,
// a test, or an Ebitengine game that adopts molt. Ticks are run with [Scene.Step].
type Runner struct{ engine unsafe.Pointer }

// Options configures a [Runner]. The zero value works.
type Options struct {
	Window Window       // DefaultWindow, if zero
	Files  fs.FS        // the game's folder; the working directory, if nil
	Scene  string       // opened in place of the game's first
	Saves  string       // the folder of save files; a relative one is within the user's configuration
	Warn   func(error)  // is told of faults that no call returns; they go to standard error, if nil
	Cache  assets.Cache // optional
	Live   bool         // files are about to be edited: keep them parsed, and warn of all their faults
}

// NewRunner calls the game functions, and runs no system yet.
//
//go:noinline
func NewRunner(o Options, games ...func(*App)) *Runner {
	if o.Window = cmp.Or(o.Window, DefaultWindow()); o.Files == nil {
		o.Files = os.DirFS(".")
	}
	if o.Warn == nil {
		o.Warn = func(err error) { fmt.Fprintln(os.Stderr, "molt:", err) }
	}
	g := newEngine(o)
	for _, game := range games {
		g.app.Use(game)
	}
	for stage, groups := range g.stages {
		last := slices.DeleteFunc(slices.Clone(groups), func(s *Systems) bool { return !s.last })
		g.stages[stage] = append(slices.DeleteFunc(groups, func(s *Systems) bool { return s.last }), last...)
	}
	return &Runner{unsafe.Pointer(g)}
}

// Scene returns the scene.
//
//go:noinline
func (r *Runner) Scene() *Scene { return engineAt(r.engine).scene }

// App returns what the game functions were given.
//
//go:noinline
func (r *Runner) App() *App { return engineAt(r.engine).app }

// Renamed returns what [App.Renamed] was told.
//
//go:noinline
func (r *Runner) Renamed() map[string]any { return engineAt(r.engine).renamed }

// Options returns what [NewRunner] was given, with its defaults filled in.
//
//go:noinline
func (r *Runner) Options() Options { return engineAt(r.engine).options }

// Start begins a new game: it runs the Load stage, opens the first scene, runs the Start stage and starts the
// goroutines. A seed of zero means that of [App.Seed], or else a random one. The error is the scene file's.
//
//go:noinline
func (r *Runner) Start(seed uint64) (err error) {
	g := engineAt(r.engine)
	var from int32
	var first *scenefile.Template
	if path := cmp.Or(g.options.Scene, g.first); path != "" {
		if from, first, err = g.readScene(path); err != nil {
			return err
		}
	}
	ecs.Resource[dice](g.world).PCG.Seed(cmp.Or(seed, g.seed, rand.Uint64()), 0)
	g.whileBusy(func() {
		g.run(Load, false)
		g.begin(from, first)
	})
	r.StartGoroutines()
	return nil
}

// Resume goes on with a game whose state has been restored: it runs the Load stage and starts the goroutines.
//
//go:noinline
func (r *Runner) Resume() {
	g := engineAt(r.engine)
	g.catchUpBehaviours()
	g.whileBusy(func() {
		g.run(Load, false)
		g.followTypes()
	})
	r.StartGoroutines()
}

// Draw runs the Draw stage on a surface.
//
//go:noinline
func (r *Runner) Draw(surface any) {
	g := engineAt(r.engine)
	g.surface, g.frames = surface, g.frames+1
	g.placements.freeze()
	defer func() { g.surface, g.placements.frozen = nil, false }()
	g.run(Draw, false)
}

// Done reports whether the game has called [Scene.Quit].
//
//go:noinline
func (r *Runner) Done() bool { return engineAt(r.engine).quit }

// TimeSystems has a function told how long each call of a system takes, or with nil, no longer.
//
//go:noinline
func (r *Runner) TimeSystems(note func(system func(*Scene), took time.Duration)) {
	engineAt(r.engine).timer = note
}
