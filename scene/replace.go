package scene

import (
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/scenefile"
)

// Replace destroys every object and has restore fill the world, as from a save file. Its objects
// take nothing from how their files have changed since, and follow them from now on. Call it between ticks.
//
//go:noinline
func (r *Runner) Replace(restore func()) {
	g := engineAt(r.engine)
	g.dropParked(g.parking.Edits)
	for e := range ecs.Query[anything](g.world) {
		g.world.Doom(e)
	}
	g.world.DestroyDoomed()
	g.store.Reset()
	restore()
	g.files.forgetTemplates()
	g.dropForeignOrigins()
	g.catchUpBehaviours()
	g.dropParked(g.parking.Edits)
	for i := range int32(len(g.sources.List)) {
		if from := g.sources.List[i]; g.outdated(&from) {
			if next := g.files.library.Compile(from.Path, nil, g.fileTypes(), nil); !next.Faults.Fatal() {
				(&edit{engine: g, Diff: scenefile.Compare(g.template(i), next), source: i}).cohorts()
				g.adopt(i, next)
			}
		}
	}
}

// dropForeignOrigins unties objects from sources that a restored state does not have.
func (g *engine) dropForeignOrigins() {
	for e, o := range ecs.Query[fromFile](g.world) {
		if o.Source < 0 || int(o.Source) >= len(g.sources.List) {
			ecs.Remove[origin](g.world, e)
		}
	}
}
