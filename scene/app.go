package scene

import (
	"context"
	"fmt"
	"io/fs"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt-engine/molt/ecs"
)

// App collects the description of a game. A game function fills it in, and so does a plugin, which is
// just another func(*App). The game function runs in every process, so it must not make objects.
type App struct{ engine unsafe.Pointer }

// Stage says when a system runs.
type Stage int

// The stages. A tick is Input, the OnUpdate methods, Update, Physics, Late, and then the deletes.
const (
	Load    Stage = iota // once in every process, when its state is in: the place to make images
	Start                // once for each scene that opens, and never because of a reload
	Input                // every tick, even while paused: the place to read devices
	Update               // every tick
	Physics              // every tick
	Late                 // every tick
	Draw                 // every frame; must change nothing
)

// Systems is the systems of one call of [App.Add].
type Systems struct {
	list        []func(*Scene)
	conditions  []func(*Scene) bool
	whilePaused bool
	last        bool
}

// Use calls each plugin, unless it is a named function that has been used already. So plugins can use the plugins that they need.
//
//go:noinline
func (a *App) Use(plugins ...func(*App)) {
	g := engineAt(a.engine)
	for _, plugin := range plugins {
		code := reflect.ValueOf(plugin).Pointer()
		name := runtime.FuncForPC(code).Name()
		if isClosure := strings.Contains(name, ".func") || strings.HasSuffix(name, "-fm"); isClosure || !g.plugins[code] {
			g.plugins[code] = true
			plugin(a)
		}
	}
}

// Register declares component types. Each value is its type's default, which fills
// the fields that a scene file omits or a reload adds.
//
//go:noinline
func (a *App) Register(defaults ...any) {
	g := engineAt(a.engine)
	g.world.Register(defaults...)
	for _, d := range defaults {
		g.adoptBehaviour(g.world.KindOf(d))
	}
}

// Require makes an object that gets a component of the first type get those of the
// other types too, with their defaults, if it lacks them. All must be registered.
//
//go:noinline
func (a *App) Require(component any, required ...any) {
	w := engineAt(a.engine).world
	for _, r := range required {
		needed := w.KindOf(r)
		w.KindOf(component).OnAdd(func(e ecs.Entity) {
			if w.Alive(e) && needed.Get(e) == nil {
				needed.Set(e, needed.Default())
			}
		})
	}
}

// Resource declares values that exist once, each starting as given. Read them with [ecs.Resource].
//
//go:noinline
func (a *App) Resource(defaults ...any) { engineAt(a.engine).world.RegisterResource(defaults...) }

// Event declares event types, for [ecs.Send] and [ecs.Events].
//
//go:noinline
func (a *App) Event(events ...any) { engineAt(a.engine).world.RegisterEvent(events...) }

// Add adds systems to a stage. They run in the order added.
//
//go:noinline
func (a *App) Add(stage Stage, systems ...func(*Scene)) *Systems {
	if stage < Load || stage > Draw {
		panic(fmt.Sprintf("scene: %d is not a stage; use one such as scene.Update", stage))
	}
	if i := slices.IndexFunc(systems, func(f func(*Scene)) bool { return f == nil }); i >= 0 {
		panic(fmt.Sprintf("scene: system %d given to app.Add is nil", i+1))
	}
	g, added := engineAt(a.engine), &Systems{list: slices.Clone(systems)}
	g.stages[stage] = append(g.stages[stage], added)
	return added
}

// Last makes the systems run after the others of their stage, whenever those are added, as a plugin's may have to.
func (s *Systems) Last() *Systems {
	s.last = true
	return s
}

// When makes the systems run only if the condition holds, such as [InState]. It is asked before each of them.
func (s *Systems) When(condition func(*Scene) bool) *Systems {
	s.conditions = append(s.conditions, condition)
	return s
}

// WhilePaused makes the systems run even while the scene is paused, as a menu's must.
func (s *Systems) WhilePaused() *Systems {
	s.whilePaused = true
	return s
}

// InState returns the condition that the resource of state's type equals it.
func InState[T comparable](state T) func(*Scene) bool {
	return func(s *Scene) bool { return *ecs.Resource[T](s.World) == state }
}

// Open names the scene file that the game starts with. A game need not have one.
//
//go:noinline
func (a *App) Open(path string) { engineAt(a.engine).first = path }

// Mount puts files in front of the game's own, as a plugin that brings prefabs does.
//
//go:noinline
func (a *App) Mount(files fs.FS) {
	g := engineAt(a.engine)
	g.files.mounted = append(g.files.mounted, files)
}

// Seed makes [Scene.Rand] give the same numbers in every run. Zero means a random seed.
//
//go:noinline
func (a *App) Seed(seed uint64) { engineAt(a.engine).seed = seed }

// TickRate sets the number of ticks a second, which is 60 by default.
//
//go:noinline
func (a *App) TickRate(perSecond int) {
	if perSecond <= 0 {
		panic(fmt.Sprintf("scene: a tick rate of %d a second is not positive", perSecond))
	}
	engineAt(a.engine).tickRate = perSecond
}

// Go runs work on a goroutine while the game runs. Before a swap its context is cancelled and
// it is awaited for a second; the new process starts it again. It must not touch the scene.
//
//go:noinline
func (a *App) Go(work func(context.Context)) {
	g := engineAt(a.engine)
	g.workers = append(g.workers, &worker{work: work})
}

// Renamed says that the type once called old is now that of the given value, so that its data follows.
//
//go:noinline
func (a *App) Renamed(old string, now any) { engineAt(a.engine).renamed[old] = now }
