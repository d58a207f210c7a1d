package scene

import (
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
	type named struct {
		Name *Name
		_    ecs.IncludeInactive
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	for e, n := range ecs.Query[named](s.World) {
		if string(*n.Name) == first && s.Parent(e).IsZero() {
			if found, ok := s.FindIn(e, rest); ok {
				return found, true
			}
		}
	}
	return ecs.Entity{}, false
}

// FindIn is like [Scene.Find] for a path that starts below e.
//
//go:noinline
func (s *Scene) FindIn(e ecs.Entity, path string) (ecs.Entity, bool) {
	if path == "" && s.World.Alive(e) {
		return e, true
	}
	first, rest, _ := strings.Cut(path, "/")
	for child := range s.Children(e) {
		if s.Name(child) == first && !s.Doomed(child) {
			if found, ok := s.FindIn(child, rest); ok {
				return found, true
			}
		}
	}
	return ecs.Entity{}, false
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
