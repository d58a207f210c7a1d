package scene

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/value"
)

// Clone makes a deep copy of an object and all below it, as its parent's last child, and returns that. References within
// the tree lead into the copy, and others stay. The components begin their lifecycle anew. It panics if e is not alive.
//
//go:noinline
func (s *Scene) Clone(e ecs.Entity) ecs.Entity {
	g, w := engineAt(s.engine), s.World
	if !w.Alive(e) {
		panic(fmt.Sprintf("scene: cannot clone %v, which is not alive; check World.Alive first", e))
	}
	var originals []ecs.Entity
	for at := e; !at.IsZero(); {
		lasts := at == e || w.Alive(at) && !w.Doomed(at)
		if lasts {
			originals = append(originals, at)
		}
		at = s.following(e, at, lasts)
	}
	copies, instances := make(map[ecs.Entity]ecs.Entity, len(originals)), map[uint32]uint32{}
	copier := value.NewCopier(func(reference *ecs.Entity) {
		if copied, within := copies[*reference]; within {
			*reference = copied
		}
	})
	derived := []ecs.Kind{w.KindOf(family{}), w.KindOf(ecs.Inactive{}), w.KindOf(hidden{})}
	w.Batch(func() {
		for _, original := range originals {
			copies[original] = w.Spawn()
		}
		var kinds []ecs.Kind
		for _, original := range originals {
			copied, parent := copies[original], s.Parent(original)
			kinds = w.AppendKinds(kinds[:0], original)
			for _, k := range kinds {
				if !slices.Contains(derived, k) {
					k.Set(copied, k.Get(original))
					at := reflect.ValueOf(k.Get(copied))
					copier.Detach(value.Describe(at.Type().Elem()), at.UnsafePointer())
				}
			}
			if o := ecs.Get[origin](w, copied); o != nil {
				if instances[o.Instance] == 0 {
					g.sources.Instances++
					instances[o.Instance] = g.sources.Instances
				}
				o.Instance, o.Cloned = instances[o.Instance], true
			}
			if original != e {
				parent = copies[parent]
			}
			s.attach(copied, parent)
		}
		s.refreshActivity(copies[e])
	})
	return copies[e]
}
