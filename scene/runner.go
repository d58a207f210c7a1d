package scene

import (
	"cmp"
	"context"
	"math/rand/v2"
	"reflect"
	"runtime"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/ecs"
)

// Runner is the outside of a scene, for whatever owns the main loop: molt.Run, the sandbox,
// a test, or an Ebitengine game that adopts molt. Ticks are run with [Scene.Step].
type Runner struct{ engine unsafe.Pointer }

// Options configures a [Runner]. The zero value works.
type Options struct {
	Window Window // DefaultWindow, if zero
}

// NewRunner calls the game functions, and runs no system yet.
//
//go:noinline
func NewRunner(o Options, games ...func(*App)) *Runner {
	g := newEngine(cmp.Or(o.Window, DefaultWindow()))
	for _, game := range games {
		game(g.app)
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

// Start begins a new game: it runs the Load and Start stages and starts the goroutines. A seed of zero means a random one.
//
//go:noinline
func (r *Runner) Start(seed uint64) error {
	g := engineAt(r.engine)
	ecs.Resource[dice](g.world).PCG.Seed(cmp.Or(seed, rand.Uint64()), 0)
	g.run(Load, false)
	g.run(Start, false)
	g.world.DestroyDoomed()
	r.StartGoroutines()
	return nil
}

// Resume goes on with a game whose state has been restored: it runs the Load stage and starts the goroutines.
//
//go:noinline
func (r *Runner) Resume() {
	g := engineAt(r.engine)
	g.catchUpBehaviours()
	g.run(Load, false)
	r.StartGoroutines()
}

// Draw runs the Draw stage on a surface.
//
//go:noinline
func (r *Runner) Draw(surface any) {
	g := engineAt(r.engine)
	g.surface = surface
	g.placements.freeze()
	defer func() { g.surface, g.placements.frozen = nil, false }()
	g.run(Draw, false)
}

// Done reports whether the game has called [Scene.Quit].
//
//go:noinline
func (r *Runner) Done() bool { return engineAt(r.engine).quit }

type worker struct {
	work func(context.Context)
	done chan struct{} // nil until it has started
}

// StartGoroutines starts what [App.Go] was given. One that is still running from before starts when that has ended.
//
//go:noinline
func (r *Runner) StartGoroutines() {
	g := engineAt(r.engine)
	ctx, cancel := context.WithCancel(context.Background())
	g.cancel = cancel
	for _, w := range g.workers {
		earlier, done := w.done, make(chan struct{})
		w.done = done
		go func() {
			defer close(done)
			if earlier != nil {
				<-earlier
			}
			w.work(ctx)
		}()
	}
}

// StopGoroutines cancels the goroutines of [App.Go] and awaits them for a second. It returns the names of those that did not end.
//
//go:noinline
func (r *Runner) StopGoroutines() (stuck []string) {
	g := engineAt(r.engine)
	if g.cancel == nil {
		return nil
	}
	g.cancel()
	patience, stop := context.WithTimeout(context.Background(), time.Second)
	defer stop()
	for _, w := range g.workers {
		select {
		case <-w.done:
		case <-patience.Done():
		}
		select {
		case <-w.done:
		default:
			stuck = append(stuck, runtime.FuncForPC(reflect.ValueOf(w.work).Pointer()).Name())
		}
	}
	return stuck
}
