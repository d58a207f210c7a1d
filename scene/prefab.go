package scene

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

// SpawnPrefab makes the objects of a prefab file, and returns the top one. That has the given components in place of
// the prefab's, and edits to the file leave them alone. The file is read once. If it cannot be, the fault is reported
// and the object has only those components, until the file is mended.
//
//go:noinline
func (s *Scene) SpawnPrefab(path string, components ...any) ecs.Entity {
	g := engineAt(s.engine)
	from := g.prefabSource(path, components)
	t := g.template(from)
	if len(t.Objects) == 0 { // in a damaged save
		t = scenefile.Placeholder(path)
	}
	var top ecs.Entity
	s.World.Batch(func() {
		entities := append(g.files.cast.scratch[:0], make([]ecs.Entity, len(t.Objects))...)
		entities[0] = s.Spawn(components...)
		s.World.SpawnBatch(entities[1:])
		g.fill(from, t, entities, ecs.Entity{})
		top, g.files.cast.scratch = entities[0], entities
	})
	return top
}

func (g *engine) prefabSource(name string, components []any) int32 {
	g.fileTypes()
	sameType := func(pointer, component any) bool { return pointer == g.world.KindOf(component).Nil() }
	for _, i := range g.files.prefabs[name] {
		if slices.EqualFunc(g.sources.List[i].Overridden, components, sameType) {
			return i
		}
	}
	path, err := files.Clean(name)
	if err != nil || !scenefile.IsPrefab(path) {
		panic(fmt.Sprintf("scene: SpawnPrefab takes the path of a *.prefab.yaml file within the game's folder, not %q", name))
	}
	var overridden []any
	for _, c := range components {
		overridden = append(overridden, g.world.KindOf(c).Nil())
	}
	i, faults := g.sourceFor(path, overridden)
	if faults != nil {
		g.warn(faults)
	}
	g.files.prefabs[name] = append(g.files.prefabs[name], i)
	return i
}

// fill makes empty entities the objects of a template, the top ones below root, and returns their instance.
func (g *engine) fill(from int32, t *scenefile.Template, entities []ecs.Entity, root ecs.Entity) uint32 {
	g.sources.Instances++
	c := g.casting(t, entities, nil)
	for i, e := range entities {
		o, parent := &t.Objects[i], root
		for k := range o.Components {
			if i > 0 || !g.overrides(from, o.Components[k].Kind) {
				c.give(e, &o.Components[k])
			}
		}
		if o.Parent != scenefile.None {
			parent = entities[o.Parent]
		}
		ecs.Set(g.world, e, origin{Source: from, Object: int32(i), Instance: g.sources.Instances})
		g.scene.attach(e, parent)
	}
	return g.sources.Instances
}

func (g *engine) overrides(from int32, k *scenefile.Kind) bool {
	return slices.Contains(g.sources.List[from].Overridden, g.files.kinds[k.ID].Nil())
}

// cast copies values out of a template, for one set of entities. There is one, which no game code interrupts.
type cast struct {
	*engine
	from    *scenefile.Template
	all     []ecs.Entity       // by object
	some    map[int]ecs.Entity // in place of all
	copier  *value.Copier
	scratch []ecs.Entity
}

func (g *engine) casting(t *scenefile.Template, all []ecs.Entity, some map[int]ecs.Entity) *cast {
	c := &g.files.cast
	if c.engine, c.from, c.all, c.some = g, t, all, some; c.copier == nil {
		c.copier = value.NewCopier(c.resolve)
	}
	return c
}

func (c *cast) give(e ecs.Entity, component *scenefile.Component) {
	kind := c.files.kinds[component.Kind.ID]
	if kind.Set(e, component.Value); component.Refers || component.Kind.Type.Links {
		c.detach(component.Kind, kind.Get(e))
	}
}

// values returns an object's components as they would be given.
func (c *cast) values(object int) (pointers []any) {
	for _, component := range c.from.Objects[object].Components {
		copied := reflect.New(component.Kind.Type.Go)
		copied.Elem().Set(reflect.ValueOf(component.Value).Elem())
		c.detach(component.Kind, copied.Interface())
		pointers = append(pointers, copied.Interface())
	}
	return pointers
}

func (c *cast) detach(k *scenefile.Kind, pointer any) {
	c.copier.Detach(k.Type, reflect.ValueOf(pointer).UnsafePointer())
	c.copier.Forget()
}

func (c *cast) resolve(e *ecs.Entity) {
	switch object, outside, isPlaceholder := c.from.Target(store.EntityAt(e)); {
	case !isPlaceholder:
	case outside != "":
		*e = c.findOutside(outside)
	case c.some != nil:
		*e = c.some[object]
	default:
		*e = c.all[object]
	}
}

func (c *cast) findOutside(path string) ecs.Entity {
	found := slices.Collect(c.scene.findAll(path))
	if len(found) == 1 {
		return found[0]
	}
	at := c.from.Outside[slices.IndexFunc(c.from.Outside, func(o scenefile.Outside) bool { return o.Path == path })]
	c.warn(fault.List{{File: at.File, Line: at.Line, Column: at.Column, Minor: true,
		Message: fmt.Sprintf("%s must mean one object when the prefab is spawned, and the scene has %d; the reference is left empty", path, len(found))}})
	return ecs.Entity{}
}
