package scene

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

// hidden marks a parked object and all below it. Parked objects stay alive, so that references to them
// hold when they return and a swap remaps them with the rest, but they are inactive and no query sees them.
type hidden = store.Hidden

// maxParkedEdits is how many of the edits that removed something are remembered.
const maxParkedEdits = 100

// parking is the resource that holds what has left the files, oldest first.
type parking struct {
	Edits      int
	Objects    []parkedObject
	Components []parkedComponent
}

type parkedObject struct {
	Edit           int
	Source         int32
	Instance       uint32
	Entity, Parent ecs.Entity // Entity is zero if the game had destroyed it
	Name, ID       string
	Hash           uint64
	Written        []any // pointers to the components that the file gave it
}

type parkedComponent struct {
	Edit          int
	Entity        ecs.Entity
	Live, Written any
}

func (g *engine) setHidden(root ecs.Entity, hide bool) {
	for at := root; !at.IsZero() && g.world.Alive(at); {
		wrong := ecs.Has[hidden](g.world, at) != hide
		if wrong && hide {
			ecs.Set(g.world, at, hidden{})
		} else if wrong {
			ecs.Remove[hidden](g.world, at)
		}
		at = g.scene.following(root, at, wrong)
	}
	g.scene.refreshActivity(root)
}

func (g *engine) park(p parkedObject) {
	p.Edit = g.parking.Edits + 1
	g.parking.Objects = append(g.parking.Objects, p)
	g.scene.unlink(p.Entity)
	g.setHidden(p.Entity, true)
}

func (g *engine) parkComponent(e ecs.Entity, written any) {
	kind := g.kindOf(written)
	if live := kind.Get(e); live != nil {
		t := reflect.TypeOf(live).Elem()
		kept := reflect.NewAt(t, value.Clone(t, reflect.ValueOf(live).UnsafePointer())).Interface()
		g.parking.Components = append(g.parking.Components, parkedComponent{g.parking.Edits + 1, e, kept, written})
		kind.Remove(e)
	}
}

// dropParked gives up what was parked up to an edit, and returns how much that was.
func (g *engine) dropParked(last int) (dropped int) {
	p := g.parking
	dropped = len(p.Objects) + len(p.Components)
	var gone []ecs.Entity
	p.Objects = slices.DeleteFunc(p.Objects, func(o parkedObject) bool {
		if o.Edit <= last {
			gone = append(gone, o.Entity)
		}
		return o.Edit <= last
	})
	p.Components = slices.DeleteFunc(p.Components, func(c parkedComponent) bool { return c.Edit <= last })
	for _, e := range gone {
		g.world.Destroy(e)
	}
	return dropped - len(p.Objects) - len(p.Components)
}

// returns finds, during one edit, the parked things whose text has come back.
type returns struct {
	*engine
	objects    map[likeness][]int
	components map[instance]int
	had        [2]int // how many objects and components were parked before
}

// likeness is one way to recognise an object. Fields that it does not go by are zero.
type likeness struct {
	instance uint32
	parent   ecs.Entity
	anywhere bool
	name, id string
	hash     uint64
}

// likenesses lists the surest first. The last two hold wherever the object is.
func likenesses(instance uint32, parent ecs.Entity, name, id string, hash uint64) [5]likeness {
	return [...]likeness{
		{instance: instance, parent: parent, id: id}, {instance: instance, parent: parent, name: name, id: id, hash: hash}, {instance: instance, parent: parent, name: name},
		{instance: instance, anywhere: true, id: id}, {instance: instance, anywhere: true, name: name, id: id, hash: hash},
	}
}

func (g *engine) findReturns(source int32) *returns {
	r := &returns{g, map[likeness][]int{}, map[instance]int{}, [2]int{len(g.parking.Objects), len(g.parking.Components)}}
	for i, p := range g.parking.Objects {
		for _, l := range likenesses(p.Instance, p.Parent, p.Name, p.ID, p.Hash) {
			if p.Source == source && (l.name != "" || l.id != "" || l.hash != 0) {
				r.objects[l] = append(r.objects[l], i)
			}
		}
	}
	for i, p := range g.parking.Components {
		if g.isComponent(p.Live) && p.Written != nil {
			r.components[instance{p.Entity, g.kindOf(p.Live).Nil()}] = i
		}
	}
	return r
}

// take returns the newest parked object that o is, or nil. One that returns has its Edit cleared.
func (r *returns) take(instance uint32, o *scenefile.Object, parent ecs.Entity, mayHaveMoved bool) *parkedObject {
	for _, l := range likenesses(instance, parent, o.Name, o.ID, o.Hash()) {
		for list := r.objects[l]; len(list) > 0 && (mayHaveMoved || !l.anywhere); {
			p := &r.parking.Objects[list[len(list)-1]]
			if list = list[:len(list)-1]; p.Edit == 0 {
				r.objects[l] = list
			} else if p.ID == o.ID || p.ID == "" || o.ID == "" {
				p.Edit = 0
				return p
			}
		}
	}
	return nil
}

func (r *returns) takeComponent(e ecs.Entity, pointer any) *parkedComponent {
	i, parked := r.components[instance{e, r.kindOf(pointer).Nil()}]
	if !parked {
		return nil
	}
	r.parking.Components[i].Edit = 0
	return &r.parking.Components[i]
}

func (r *returns) finish() {
	p := r.parking
	if r.had != [2]int{len(p.Objects), len(p.Components)} {
		p.Edits++
	}
	p.Objects = slices.DeleteFunc(p.Objects, func(o parkedObject) bool { return o.Edit == 0 })
	p.Components = slices.DeleteFunc(p.Components, func(c parkedComponent) bool { return c.Edit == 0 })
	if n := r.dropParked(p.Edits - maxParkedEdits); n > 0 {
		r.options.Warn(fmt.Errorf("%d objects and components that left the scene's files are gone for good: those of the last %d edits stay parked", n, maxParkedEdits))
	}
}
