package scene

import "github.com/molt-engine/molt/ecs"

// Disabled marks an object that is switched off. It and all below it are inactive: queries pass over them.
type Disabled struct{}

// SetEnabled switches an object on or off. It is a structural change, and does nothing to a dead object.
//
//go:noinline
func (s *Scene) SetEnabled(e ecs.Entity, enabled bool) {
	if !s.World.Alive(e) {
		return
	}
	s.World.Batch(func() {
		if enabled {
			ecs.Remove[Disabled](s.World, e)
		} else {
			ecs.Set(s.World, e, Disabled{})
		}
		s.refreshActivity(e)
	})
}

// Enabled reports whether e is alive and not itself switched off.
//
//go:noinline
func (s *Scene) Enabled(e ecs.Entity) bool { return s.World.Alive(e) && !ecs.Has[Disabled](s.World, e) }

// Active reports whether e and all its ancestors are enabled.
//
//go:noinline
func (s *Scene) Active(e ecs.Entity) bool {
	return s.World.Alive(e) && !ecs.Has[ecs.Inactive](s.World, e)
}

// refreshActivity sets or removes ecs.Inactive in root's tree, as far down as it is wrong.
func (s *Scene) refreshActivity(root ecs.Entity) {
	w := s.World
	for at := root; !at.IsZero(); {
		inactive := ecs.Has[Disabled](w, at) || ecs.Has[hidden](w, at) || ecs.Has[ecs.Inactive](w, s.Parent(at))
		wrong := w.Alive(at) && inactive != ecs.Has[ecs.Inactive](w, at)
		if wrong {
			engineAt(s.engine).behaviours.touch(at)
			if inactive {
				ecs.Set(w, at, ecs.Inactive{})
			} else {
				ecs.Remove[ecs.Inactive](w, at)
			}
		}
		at = s.following(root, at, wrong)
	}
}

// observeActivity gives the markers their effect when a game sets or removes them directly.
func (g *engine) observeActivity() {
	var enabled []ecs.Entity
	disabled, inactive := g.world.KindOf(Disabled{}), g.world.KindOf(ecs.Inactive{})
	disabled.OnAdd(g.scene.refreshActivity)
	disabled.OnRemove(func(e ecs.Entity) { enabled = append(enabled, e) })
	inactive.OnAdd(g.behaviours.touch)
	inactive.OnRemove(g.behaviours.touch)
	g.world.OnSettled(func() {
		for _, e := range enabled {
			g.scene.refreshActivity(e)
		}
		enabled = enabled[:0]
		g.reconcileBehaviours()
	})
}
