package scene

import (
	"slices"

	"github.com/molt-engine/molt/ecs"
)

// Camera marks an object from which the scene can be seen.
type Camera struct{ Priority int }

// cameras lists the objects that have a Camera, in the order they got it.
type cameras struct{ Oldest []ecs.Entity }

func (g *engine) observeCameras() {
	list := ecs.Resource[cameras](g.world)
	ecs.OnAdd(g.world, func(e ecs.Entity, _ *Camera) { list.Oldest = append(list.Oldest, e) })
	ecs.OnRemove(g.world, func(e ecs.Entity, _ *Camera) {
		list.Oldest = slices.DeleteFunc(list.Oldest, func(other ecs.Entity) bool { return other == e })
	})
}

// Camera returns the active camera of highest priority, the oldest on a tie. It looks at every camera.
//
//go:noinline
func (s *Scene) Camera() (best ecs.Entity, ok bool) {
	var highest int
	for _, e := range ecs.Resource[cameras](s.World).Oldest {
		if c := ecs.Get[Camera](s.World, e); c != nil && s.Active(e) && !s.Doomed(e) && (!ok || c.Priority > highest) {
			best, highest, ok = e, c.Priority, true
		}
	}
	return best, ok
}
