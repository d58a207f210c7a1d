package inspect

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// list gives some rows of the tree or, with a search, of the objects whose name or a component's has that in it.
func (in *Inspector) list(r wire.Request, a *wire.Answer) {
	s, count := in.Scene, cmp.Or(r.Count, 1000)
	var sought ecs.Entity
	if r.Seek != "" {
		sought, _ = in.find(r.Seek)
	}
	row := func(e ecs.Entity, depth int) {
		if e == sought {
			a.Row = new(a.Total)
		}
		if a.Total++; a.Total > r.From && len(a.Objects) < count {
			a.Objects = append(a.Objects, in.describe(e))
			a.Objects[len(a.Objects)-1].Depth = depth
		}
	}
	if len(r.Args) > 0 && r.Args[0] != "" {
		in.search(strings.ToLower(r.Args[0]), func(e ecs.Entity) { row(e, 0) })
		return
	}
	open := map[ecs.Entity]bool{}
	for _, id := range r.Open {
		if e, err := in.find(id); err == nil {
			open[e] = true
		}
	}
	var walk func(e ecs.Entity, depth int)
	walk = func(e ecs.Entity, depth int) {
		if row(e, depth); !r.Folded || open[e] {
			for child := range s.Children(e) {
				if !ecs.Has[store.Hidden](s.World, child) {
					walk(child, depth+1)
				}
			}
		}
	}
	inTrees := false
	in.inOrder(func(c ecs.Chunk, e ecs.Entity, row int) bool {
		if row == 0 {
			inTrees = scene.InTrees(c)
		}
		return !inTrees || s.Parent(e).IsZero()
	}, func(e ecs.Entity) { walk(e, 0) })
}

// inOrder visits the objects that match by their slots, an order in which they stay while their components change.
func (in *Inspector) inOrder(match func(c ecs.Chunk, e ecs.Entity, row int) bool, visit func(ecs.Entity)) {
	in.found = append(in.found[:0], make([]ecs.Entity, in.store().Slots())...)
	for c := range ecs.Chunks[struct{ _ ecs.IncludeInactive }](in.Scene.World) {
		for row, e := range c.Entities() {
			if match(c, e, row) {
				in.found[e.Slot()] = e
			}
		}
	}
	for _, e := range in.found {
		if !e.IsZero() {
			visit(e)
		}
	}
}

func (in *Inspector) search(word string, visit func(ecs.Entity)) {
	has := func(name string) bool { return strings.Contains(strings.ToLower(name), word) }
	var whole bool
	var names []scene.Name
	in.inOrder(func(c ecs.Chunk, e ecs.Entity, row int) bool {
		if row == 0 {
			whole, names = slices.ContainsFunc(in.describe(e).Components, has), ecs.Column[scene.Name](c)
		}
		return whole || names != nil && has(string(names[row])) || word[0] == '#' && e.String() == word
	}, visit)
}

// component is one that files can name, or the object's name or tags.
type component struct {
	*scenefile.Kind
	pointer any
}

func (in *Inspector) components(e ecs.Entity) (all []component) {
	kinds, described := in.access().Kinds()
	for _, k := range in.Scene.World.AppendKinds(nil, e) {
		if d := described[slices.Index(kinds, k)]; d.Type != nil {
			all = append(all, component{d, k.Get(e)})
		}
	}
	slices.SortStableFunc(all, func(a, b component) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

// rank puts the name first, then the place, and then the game's own components.
func (c component) rank() int {
	if i := slices.Index([]reflect.Type{reflect.TypeFor[scene.Name](), reflect.TypeFor[scene.Transform]()}, c.Type.Go); i >= 0 {
		return i
	} else if schema.IsMolts(c.Type.Go) {
		return 3
	}
	return 2
}

func (in *Inspector) describe(e ecs.Entity) wire.Object {
	o := wire.Object{ID: e.String(), Name: in.Scene.Name(e), Inactive: !in.Scene.Active(e), Components: []string{}}
	for range in.Scene.Children(e) {
		o.Parent = true
		break
	}
	for _, c := range in.components(e) {
		if _, isName := c.pointer.(*scene.Name); !isName {
			o.Components = append(o.Components, c.Name())
		}
	}
	return o
}

func (in *Inspector) describeFully(e ecs.Entity) *wire.Object {
	o := in.describe(e)
	if t, object := in.access().Origin(e); t != nil {
		o.Files = t.Files(object)
	}
	if ecs.Has[scene.Transform](in.Scene.World, e) {
		o.OnScreen = new(in.view(e).Point(in.Scene.WorldTransform(e).Pos()))
	}
	for at := in.Scene.Parent(e); !at.IsZero() && len(o.Ancestors) < scenefile.MaxDepth; at = in.Scene.Parent(at) {
		o.Ancestors = append(o.Ancestors, at.String())
	}
	return &o
}
