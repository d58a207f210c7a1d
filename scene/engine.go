package scene

import (
	"context"
	"math/rand/v2"
	"unsafe"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/store"
)

// engine is what an App, a Scene and a Runner all refer to. They hold it untyped, and their methods are
// marked noinline, to keep its types out of the export data that every compile of a game reads.
// It holds only what belongs to the process; state is in the world.
type engine struct {
	world *ecs.World
	store *store.Store
	scene *Scene
	app   *App

	stages     [Draw + 1][]*Systems
	tickRate   int
	renamed    map[string]any
	workers    []*worker
	cancel     context.CancelFunc // of the workers
	behaviours behaviours
	placements placements

	clock    *clock
	random   *rand.Rand
	surface  any
	stepping bool
	quit     bool
}

func engineAt(p unsafe.Pointer) *engine { return (*engine)(p) }

func newEngine(window Window) *engine {
	w := ecs.NewWorld()
	g := &engine{world: w, store: store.Of((*store.Handle)(w)), tickRate: 60, renamed: map[string]any{}}
	g.scene, g.app = &Scene{w, unsafe.Pointer(g)}, &App{unsafe.Pointer(g)}
	w.Register(Transform{}, Camera{}, Name(""), Tags(nil), Disabled{}, family{})
	w.RegisterResource(clock{}, dice{}, cameras{}, lifecycle{}, window)
	g.clock = ecs.Resource[clock](w)
	g.random = rand.New(&ecs.Resource[dice](w).PCG)
	g.observeFamilies()
	g.observeCameras()
	g.observeActivity()
	return g
}

// dice is the state of Scene.Rand.
type dice struct{ PCG rand.PCG }

func (g *engine) run(stage Stage, paused bool) {
	for _, group := range g.stages[stage] {
		if paused && !group.whilePaused {
			continue
		}
		g.store.SkipKept = group.whilePaused || stage == Draw
	systems:
		for _, system := range group.list {
			for _, holds := range group.conditions {
				if !holds(g.scene) {
					continue systems
				}
			}
			system(g.scene)
		}
	}
	g.store.SkipKept = false
}
