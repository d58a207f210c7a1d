package scene

import (
	"fmt"
	"iter"

	"github.com/molt-engine/molt/ecs"
)

// family links an object to its parent, its children and its siblings. It is plain data,
// so a tree of any shape costs one column and moves in one block.
type family struct{ Parent, First, Last, Previous, Next ecs.Entity }

func (s *Scene) family(e ecs.Entity) family {
	if f := s.links(e); f != nil {
		return *f
	}
	return family{}
}

// links returns an object's family even while its destruction waits, since its neighbours still lead to it.
func (s *Scene) links(e ecs.Entity) *family { return ecs.Lingering[family](s.World, e) }

// Parent returns e's parent, or no entity.
//
//go:noinline
func (s *Scene) Parent(e ecs.Entity) ecs.Entity {
	if f := s.links(e); f != nil {
		return f.Parent
	}
	return ecs.Entity{}
}

// Children yields e's children in the order they were attached. The loop may move or destroy the child that it was given.
//
//go:noinline
func (s *Scene) Children(e ecs.Entity) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for child := s.family(e).First; !child.IsZero(); {
			next := s.family(child).Next
			if s.World.Alive(child) && !yield(child) {
				return
			}
			child = next
		}
	}
}

// Descendants yields all the objects below e, each before its children. The loop must not change the tree.
//
//go:noinline
func (s *Scene) Descendants(e ecs.Entity) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for at := s.following(e, e, true); !at.IsZero(); at = s.following(e, at, true) {
			if s.World.Alive(at) && !yield(at) {
				return
			}
		}
	}
}

// following returns what comes after at in a walk of root's tree, going into at's children or past them.
func (s *Scene) following(root, at ecs.Entity, into bool) ecs.Entity {
	f := s.family(at)
	if into && !f.First.IsZero() {
		return f.First
	}
	for at != root && !at.IsZero() {
		if !f.Next.IsZero() {
			return f.Next
		}
		at = f.Parent
		f = s.family(at)
	}
	return ecs.Entity{}
}

// SetParent makes child the last child of parent, or detaches it if parent is no entity. The child stays where it
// is in the world. It is a structural change. It panics if either is dead, or if parent is child or lies below it.
//
//go:noinline
func (s *Scene) SetParent(child, parent ecs.Entity) {
	w := s.World
	if !w.Alive(child) || !parent.IsZero() && !w.Alive(parent) {
		panic(fmt.Sprintf("scene: cannot make %v the parent of %v, because one of them is not alive; check World.Alive first", parent, child))
	}
	if s.within(parent, child) {
		panic(fmt.Sprintf("scene: cannot make %s the parent of %s, which would then contain itself; detach the first from the second before", s.Path(parent), s.Path(child)))
	}
	old := s.Parent(child)
	if old == parent {
		return
	}
	w.Batch(func() {
		if from, to := s.WorldTransform(old), s.WorldTransform(parent); from != to {
			s.keepPlace(child, from, to)
		}
		s.attach(child, parent)
		s.refreshActivity(child)
	})
}

// within reports whether e is root or lies below it.
func (s *Scene) within(e, root ecs.Entity) bool {
	for hasChildren := !s.family(root).First.IsZero(); hasChildren && !e.IsZero() && e != root; {
		e = s.Parent(e)
	}
	return e == root
}

// attach changes only the links.
func (s *Scene) attach(child, parent ecs.Entity) {
	w := s.World
	s.unlink(child)
	if parent.IsZero() {
		return
	}
	p, c := s.family(parent), s.family(child)
	c.Parent, c.Previous = parent, p.Last
	if last := s.links(p.Last); last != nil {
		last.Next = child
	} else {
		p.First = child
	}
	p.Last = child
	ecs.Set(w, parent, p)
	ecs.Set(w, child, c)
}

func (s *Scene) unlink(e ecs.Entity) {
	f := s.links(e)
	if f == nil || f.Parent.IsZero() {
		return
	}
	parent := s.links(f.Parent)
	if previous := s.links(f.Previous); previous != nil {
		previous.Next = f.Next
	} else if parent != nil {
		parent.First = f.Next
	}
	if next := s.links(f.Next); next != nil {
		next.Previous = f.Previous
	} else if parent != nil {
		parent.Last = f.Previous
	}
	f.Parent, f.Previous, f.Next = ecs.Entity{}, ecs.Entity{}, ecs.Entity{}
}

// observeFamilies keeps the tree whole however an object goes.
func (g *engine) observeFamilies() {
	ecs.OnRemove(g.world, func(e ecs.Entity, f *family) {
		g.scene.unlink(e)
		for child := f.First; !child.IsZero(); {
			links := g.scene.links(child)
			next := links.Next
			links.Parent, links.Previous, links.Next = ecs.Entity{}, ecs.Entity{}, ecs.Entity{}
			g.world.Destroy(child)
			child = next
		}
	})
}

// InAncestors returns the T of e or, failing that, of its nearest ancestor that has one; or nil.
func InAncestors[T any](s *Scene, e ecs.Entity) (ecs.Entity, *T) {
	for ; !e.IsZero(); e = s.Parent(e) {
		if c := ecs.Get[T](s.World, e); c != nil {
			return e, c
		}
	}
	return e, nil
}

// InDescendants returns the T of e or, failing that, of the first of [Scene.Descendants] that has one; or nil.
func InDescendants[T any](s *Scene, e ecs.Entity) (ecs.Entity, *T) {
	for at := e; !at.IsZero(); at = s.following(e, at, true) {
		if c := ecs.Get[T](s.World, at); c != nil {
			return at, c
		}
	}
	return ecs.Entity{}, nil
}

// InTrees reports whether a chunk's objects may have parents. If not, their Transforms are their world transforms.
//
//go:noinline
func InTrees(c ecs.Chunk) bool { return ecs.Column[family](c) != nil }
