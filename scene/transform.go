package scene

import (
	"math"
	"slices"
	"strconv"

	"github.com/molt-engine/molt/ecs"
)

// Transform places an object within its parent: scaled, then rotated, then moved. The zero value changes nothing.
type Transform struct {
	X, Y           float64
	Rotation       float64 // in radians, clockwise on the screen
	ScaleX, ScaleY Factor
}

// Factor is a multiplier whose zero value is 1.
type Factor struct{ offset float64 }

// Times returns the factor f.
func Times(f float64) Factor { return Factor{f - 1} }

// Float returns the multiplier.
func (f Factor) Float() float64 { return f.offset + 1 }

//go:noinline
func (f Factor) String() string { return strconv.FormatFloat(f.Float(), 'g', 15, 64) }

// UnmarshalText reads a number, as scene files have it.
//
//go:noinline
func (f *Factor) UnmarshalText(text []byte) error {
	v, err := strconv.ParseFloat(string(text), 64)
	*f = Times(v)
	return err
}

// Matrix takes the point (x, y) to (A*x + B*y + X, C*x + D*y + Y). So X and Y are where the origin goes.
type Matrix struct{ A, B, C, D, X, Y float64 }

// Matrix returns the transform as a matrix.
//
//go:noinline
func (t Transform) Matrix() Matrix {
	a, b, c, d := t.axes()
	return Matrix{a, b, c, d, t.X, t.Y}
}

func (t *Transform) axes() (a, b, c, d float64) {
	sin, cos := 0.0, 1.0
	if t.Rotation != 0 {
		sin, cos = math.Sincos(t.Rotation)
	}
	sx, sy := t.ScaleX.Float(), t.ScaleY.Float()
	return cos * sx, -sin * sy, sin * sx, cos * sy
}

// Apply returns where a point goes.
func (m Matrix) Apply(x, y float64) (float64, float64) {
	return m.A*x + m.B*y + m.X, m.C*x + m.D*y + m.Y
}

// Mul returns the matrix that applies inner and then m.
func (m Matrix) Mul(inner Matrix) Matrix {
	m.mul(inner.A, inner.B, inner.C, inner.D, inner.X, inner.Y)
	return m
}

// mul works in place and on single numbers, because copying a matrix that has just been written stalls the processor.
func (m *Matrix) mul(a, b, c, d, x, y float64) {
	m.X, m.Y = m.A*x+m.B*y+m.X, m.C*x+m.D*y+m.Y
	m.A, m.B, m.C, m.D = m.A*a+m.B*c, m.A*b+m.B*d, m.C*a+m.D*c, m.C*b+m.D*d
}

// Inverse returns the matrix that undoes m. There is none if m scales to nothing.
func (m Matrix) Inverse() (_ Matrix, ok bool) {
	det := m.A*m.D - m.B*m.C
	if det == 0 {
		return m, false
	}
	inverse := Matrix{A: m.D / det, B: -m.B / det, C: -m.C / det, D: m.A / det}
	inverse.X, inverse.Y = inverse.Apply(-m.X, -m.Y)
	return inverse, true
}

// Transform returns the transform that is m but for any shear. A mirroring goes to ScaleY.
//
//go:noinline
func (m Matrix) Transform() Transform {
	rotation := math.Atan2(m.C, m.A)
	sin, cos := math.Sincos(rotation)
	return Transform{m.X, m.Y, rotation, Times(math.Hypot(m.A, m.C)), Times(m.D*cos - m.B*sin)}
}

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
