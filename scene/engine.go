package scene

import (
	"context"
	"math/rand/v2"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/scenefile"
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

	options    Options
	first      string // the scene file
	seed       uint64
	stages     [Draw + 1][]*Systems
	tickRate   int
	renamed    map[string]any
	workers    []*worker
	cancel     context.CancelFunc // of the workers
	behaviours behaviours
	placements placements
	files      sceneFiles
	assets     *assets.Library
	locals     map[uintptr]any // by the word of a pointer's type
	plugins    map[uintptr]bool
	timer      func(system func(*Scene), took time.Duration)

	clock     *clock
	sources   *sources
	parking   *parking
	afterTick []func()
	random    *rand.Rand
	surface   any
	frames    int
	busy      bool // in a tick, or in the Load or Start stage
	quit      bool
}

func engineAt(p unsafe.Pointer) *engine { return (*engine)(p) }

func newEngine(o Options) *engine {
	w := ecs.NewWorld()
	g := &engine{options: o, world: w, store: store.Of(w), tickRate: 60, renamed: map[string]any{},
		locals: map[uintptr]any{}, plugins: map[uintptr]bool{}}
	g.scene, g.app = &Scene{w, unsafe.Pointer(g)}, &App{unsafe.Pointer(g)}
	w.Register(Transform{}, Camera{}, Name(""), Tags(nil), Disabled{}, Keep{}, family{}, origin{})
	w.RegisterResource(clock{}, dice{}, cameras{}, lifecycle{}, sources{}, parking{}, Devices{}, o.Window)
	g.clock, g.sources, g.parking = ecs.Resource[clock](w), ecs.Resource[sources](w), ecs.Resource[parking](w)
	g.files.mounted = mounts{o.Files}
	g.files.library.Files = &g.files.mounted
	g.assets = assets.NewLibrary(&g.files.mounted, o.Cache, g.warn)
	g.random = rand.New(&ecs.Resource[dice](w).PCG)
	*Local[scenefile.Access](g.scene) = g.access()
	g.observeFamilies()
	g.observeCameras()
	g.observeActivity()
	return g
}

// dice is the state of Scene.Rand.
type dice struct{ PCG rand.PCG }

func (g *engine) run(stage Stage, paused bool) {
	for _, group := range g.stages[stage] {
		if paused && !group.whilePaused && stage != Input {
			continue
		}
		g.store.SkipKept = group.whilePaused || stage == Draw || stage == Input
	systems:
		for _, system := range group.list {
			for _, holds := range group.conditions {
				if !holds(g.scene) {
					continue systems
				}
			}
			if g.timer == nil {
				system(g.scene)
			} else {
				start := time.Now()
				system(g.scene)
				g.timer(system, time.Since(start))
			}
		}
	}
	g.store.SkipKept = false
}
