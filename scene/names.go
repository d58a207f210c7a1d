package scene

import (
	"iter"
	"slices"
	"strings"

	"github.com/molt-engine/molt/ecs"
)

// Name is the component that names an object. Names are optional and may repeat.
type Name string

// Tags is the component that labels an object and all below it.
type Tags []string

// Name returns e's name, or "".
//
//go:noinline
func (s *Scene) Name(e ecs.Entity) string {
	if name := ecs.Get[Name](s.World, e); name != nil {
		return string(*name)
	}
	return ""
}

// Path returns the names from the top of the tree down to e, such as "Player/Gun". An object without a name shows its ID.
//
//go:noinline
func (s *Scene) Path(e ecs.Entity) string {
	var names []string
	for ; !e.IsZero() || names == nil; e = s.Parent(e) {
		if name := s.Name(e); name != "" {
			names = append(names, name)
		} else {
			names = append(names, e.String())
		}
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}

// Find returns the object at a path such as "Player/Gun", active or not, but not a doomed one. Of several it returns
// the first. It looks at every name in the scene, so a system should keep the result.
//
//go:noinline
func (s *Scene) Find(path string) (ecs.Entity, bool) {
	return first(s.findAll(path))
}

// FindIn is like [Scene.Find] for a path that starts below e.
//
//go:noinline
func (s *Scene) FindIn(e ecs.Entity, path string) (ecs.Entity, bool) {
	return first(func(yield func(ecs.Entity) bool) { s.findBelow(e, path, yield) })
}

func first(found iter.Seq[ecs.Entity]) (ecs.Entity, bool) {
	for e := range found {
		return e, true
	}
	return ecs.Entity{}, false
}

func (s *Scene) findAll(path string) iter.Seq[ecs.Entity] {
	type named struct {
		Name *Name
		_    ecs.IncludeInactive
	}
	top, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return func(yield func(ecs.Entity) bool) {
		for e, n := range ecs.Query[named](s.World) {
			if string(*n.Name) == top && s.Parent(e).IsZero() && !s.findBelow(e, rest, yield) {
				return
			}
		}
	}
}

func (s *Scene) findBelow(e ecs.Entity, path string, yield func(ecs.Entity) bool) (more bool) {
	if path == "" {
		return !s.World.Alive(e) || yield(e)
	}
	name, rest, _ := strings.Cut(path, "/")
	for child := range s.Children(e) {
		if s.Name(child) == name && !s.Doomed(child) && !s.findBelow(child, rest, yield) {
			return false
		}
	}
	return true
}

// HasTag reports whether e or one of its ancestors has the tag, in any letter case.
//
//go:noinline
func (s *Scene) HasTag(e ecs.Entity, tag string) bool {
	for ; !e.IsZero(); e = s.Parent(e) {
		if tags := ecs.Get[Tags](s.World, e); tags != nil && slices.ContainsFunc(*tags, func(t string) bool { return strings.EqualFold(t, tag) }) {
			return true
		}
	}
	return false
}
