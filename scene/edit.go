package scene

import (
	"maps"
	"reflect"
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/internal/value"
)

// edit brings the objects of one source from one template to the next.
type edit struct {
	*engine
	*scenefile.Diff
	source   int32
	gently   bool // only fields that the game has not changed follow
	returned *returns
}

// cohort is the objects of one instance, by their index in the old template and in the new.
type cohort struct {
	id       uint32
	cloned   bool
	whole    bool // objects at the top of the file appear in it, below root
	root     ecs.Entity
	was, now map[int]ecs.Entity
}

// cohorts finds the instances of a source, and moves their origins to the new template.
func (x *edit) cohorts() (all []*cohort) {
	byID := map[uint32]*cohort{}
	cohortOf := func(id uint32) *cohort {
		if byID[id] == nil {
			byID[id] = &cohort{id: id, was: map[int]ecs.Entity{}, now: map[int]ecs.Entity{}}
		}
		return byID[id]
	}
	for _, w := range x.sources.Scenes {
		if w.Source == x.source && (w.Root.IsZero() || x.world.Alive(w.Root)) {
			c := cohortOf(w.Instance)
			c.whole, c.root = true, w.Root
		}
	}
	for e, o := range ecs.Query[fromFile](x.world) {
		if old := int(o.Object); o.Source == x.source && old >= 0 && old < len(x.Now) {
			c := cohortOf(o.Instance)
			if c.was[old], c.cloned, o.Object = e, o.Cloned, int32(x.Now[old]); o.Object != scenefile.None {
				c.now[x.Now[old]] = e
			} else {
				ecs.Remove[origin](x.world, e)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		all = append(all, byID[id])
	}
	return all
}

// parent returns the entity that an object belongs below, unless the game has destroyed that.
func (c *cohort) parent(o *scenefile.Object, entities map[int]ecs.Entity) (ecs.Entity, bool) {
	if o.Parent == scenefile.None {
		return c.root, c.whole
	}
	e, exists := entities[o.Parent]
	return e, exists
}

func (x *edit) apply() {
	x.returned = x.findReturns(x.source)
	x.world.Batch(func() {
		for _, c := range x.cohorts() {
			written := x.addObjects(c)
			x.moveObjects(c)
			for _, i := range x.Added {
				if e, exists := c.now[i]; exists {
					x.follow(e, written[i], x.casting(x.New, nil, c.now).values(i), false)
				}
			}
			for _, i := range x.Changed {
				x.changeObject(c, i)
			}
			for _, i := range slices.Backward(x.Removed) {
				x.removeObject(c, i)
			}
			for _, parent := range x.Reordered {
				x.orderChildren(c, parent)
			}
		}
	})
	x.returned.finish()
}

// addObjects makes the entities of new objects, or brings back parked ones, of which it returns what the file last said.
func (x *edit) addObjects(c *cohort) (written map[int][]any) {
	written, fresh := map[int][]any{}, map[ecs.Entity]bool{}
	for _, i := range x.Added {
		o := &x.New.Objects[i]
		parent, exists := c.parent(o, c.now)
		if !exists {
			continue
		}
		var e ecs.Entity
		if p := x.returned.take(c.id, o, parent, !fresh[parent]); p == nil {
			e = x.world.Spawn()
			fresh[e] = true
		} else if e, written[i] = p.Entity, p.Written; !x.world.Alive(e) {
			continue
		}
		c.now[i] = e
		ecs.Set(x.world, e, origin{x.source, int32(i), c.id, c.cloned})
		x.rehang(e, parent)
	}
	return written
}

func (x *edit) moveObjects(c *cohort) {
	for _, i := range x.Moved {
		e, exists := c.now[i]
		if parent, parentExists := c.parent(&x.New.Objects[i], c.now); exists && parentExists && !x.scene.within(parent, e) {
			x.rehang(e, parent)
		}
	}
}

// rehang puts an object below a parent with its Transform as it is, as loading the file would.
func (g *engine) rehang(e, parent ecs.Entity) {
	g.scene.attach(e, parent)
	g.setHidden(e, ecs.Has[hidden](g.world, parent))
}

func (x *edit) changeObject(c *cohort, i int) {
	e, exists := c.now[i]
	if !exists {
		return
	}
	old, now := x.casting(x.Old, nil, c.was).values(x.Was[i]), x.casting(x.New, nil, c.now).values(i)
	if overridden := x.sources.List[x.source].Overridden; i == 0 {
		byCode := func(pointer any) bool { return slices.Contains(overridden, x.kindOf(pointer).Nil()) }
		old, now = slices.DeleteFunc(old, byCode), slices.DeleteFunc(now, byCode)
	}
	// A name that is put right has not changed its value, which the game may have had all along under the former one.
	x.follow(e, old, now, x.gently || c.cloned || x.New.Objects[i].Mends(&x.Old.Objects[x.Was[i]]))
}

func (g *engine) kindOf(pointer any) ecs.Kind {
	return g.world.KindOf(reflect.Zero(reflect.TypeOf(pointer).Elem()).Interface())
}

func ofType(list []any, pointer any) any {
	for _, other := range list {
		if reflect.TypeOf(other) == reflect.TypeOf(pointer) {
			return other
		}
	}
	return nil
}

// follow makes in an object the changes that lead from the old components to the new.
func (x *edit) follow(e ecs.Entity, old, now []any, gently bool) {
	for _, was := range old {
		if x.isComponent(was) && ofType(now, was) == nil {
			x.parkComponent(e, was)
		}
	}
	for _, is := range now {
		kind, was := x.kindOf(is), ofType(old, is)
		switch live := kind.Get(e); {
		case live != nil && was != nil:
			value.Follow(live, was, is, gently)
		case live != nil: // code gave it one
			value.Follow(live, kind.Default(), is, true)
		case was == nil:
			if p := x.returned.takeComponent(e, is); p != nil {
				value.Follow(p.Live, p.Written, is, false)
				is = p.Live
			}
			kind.Set(e, is)
		}
	}
}

// isComponent is false for what a reload has left of a parked value whose type has gone.
func (g *engine) isComponent(pointer any) bool {
	return pointer != nil && slices.ContainsFunc(g.files.kinds, func(k ecs.Kind) bool { return reflect.TypeOf(k.Nil()) == reflect.TypeOf(pointer) })
}

func (x *edit) removeObject(c *cohort, i int) {
	o, e := &x.Old.Objects[i], c.was[i]
	parent, parentExists := c.parent(o, c.was)
	if e.IsZero() && !parentExists {
		return
	}
	for child := range x.scene.Children(e) {
		if from := ecs.Get[origin](x.world, child); from != nil && from.Instance == c.id { // the game has moved it here
			x.scene.SetParent(child, ecs.Entity{})
		}
	}
	x.park(parkedObject{Source: x.source, Instance: c.id, Entity: e, Parent: parent, Name: o.Name, ID: o.ID, Hash: o.Hash(), Written: x.casting(x.Old, nil, c.was).values(i)})
}

// orderChildren sorts the children that come from the file among the places that they have.
func (x *edit) orderChildren(c *cohort, object int) {
	parent := c.root
	if object != scenefile.None {
		parent = c.now[object]
	}
	var wanted []ecs.Entity
	ours := map[ecs.Entity]bool{}
	for _, i := range x.New.Children(object) {
		if e, exists := c.now[i]; exists && !parent.IsZero() && x.scene.Parent(e) == parent {
			wanted, ours[e] = append(wanted, e), true
		}
	}
	for _, child := range slices.Collect(x.scene.Children(parent)) {
		if ours[child] {
			child, wanted = wanted[0], wanted[1:]
		}
		x.scene.attach(child, parent)
	}
}
