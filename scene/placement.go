package scene

import (
	"slices"

	"github.com/molt-engine/molt/ecs"
)

// keepPlace rewrites e's Transform for a move from under one world transform to under another.
func (s *Scene) keepPlace(e ecs.Entity, from, to Matrix) {
	inverse, ok := to.Inverse()
	if !ok {
		return
	}
	var t Transform
	if old := ecs.Get[Transform](s.World, e); old != nil {
		t = *old
	}
	change := inverse.Mul(from)
	if change == (Matrix{A: 1, D: 1, X: change.X, Y: change.Y}) { // a shift leaves rotation and scale to the bit
		t.X, t.Y = change.Apply(t.X, t.Y)
	} else {
		t = change.Mul(t.Matrix()).Transform()
	}
	ecs.Set(s.World, e, t)
}

// placements remembers world transforms while no Transform can change.
type placements struct {
	frozen bool
	epoch  uint64
	known  []placement // by the entity's slot
	chain  []ecs.Entity
}

type placement struct {
	Matrix
	epoch uint64
}

func (p *placements) freeze() { p.frozen, p.epoch = true, p.epoch+1 }

// WorldTransform returns where e is in the world, from the Transforms that it and its ancestors have now. That takes
// a step for each ancestor; in the Draw stage and within [Scene.ReadTransforms], each object is worked out only once.
//
//go:noinline
func (s *Scene) WorldTransform(e ecs.Entity) Matrix {
	g := engineAt(s.engine)
	p, world := &g.placements, Matrix{A: 1, D: 1}
	if missing := g.store.Slots() - len(p.known); p.frozen && missing > 0 {
		p.known = append(p.known, make([]placement, missing)...)
	}
	for p.chain = p.chain[:0]; s.World.Alive(e); e = s.Parent(e) {
		if p.frozen && p.known[e.Slot()].epoch == p.epoch {
			world = p.known[e.Slot()].Matrix
			break
		}
		p.chain = append(p.chain, e)
	}
	for _, e := range slices.Backward(p.chain) {
		if t := ecs.Get[Transform](s.World, e); t != nil {
			a, b, c, d := t.axes()
			world.mul(a, b, c, d, t.X, t.Y)
		}
		if p.frozen {
			p.known[e.Slot()].Matrix, p.known[e.Slot()].epoch = world, p.epoch
		}
	}
	return world
}

// ReadTransforms calls read, which must change no Transform and no parent. Within it,
// [Scene.WorldTransform] of any number of objects takes time in proportion to that number.
//
//go:noinline
func (s *Scene) ReadTransforms(read func()) {
	if p := &engineAt(s.engine).placements; !p.frozen {
		p.freeze()
		defer func() { p.frozen = false }()
	}
	read()
}

// SetWorldPosition moves e, which must have a Transform, to a point of the world.
//
//go:noinline
func (s *Scene) SetWorldPosition(e ecs.Entity, at Vec) {
	if parent := s.Parent(e); !parent.IsZero() {
		inverse, _ := s.WorldTransform(parent).Inverse()
		at = inverse.Point(at)
	}
	t := ecs.Get[Transform](s.World, e)
	t.X, t.Y = at.X, at.Y
}
