package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/jakecoffman/cp/v2"

	"github.com/molt-engine/molt/components/internal/solid"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Mover moves its object by its velocity and slides it along what is solid, at any speed. It rides what it stands on.
// Its Collider counts as an upright box. It pushes bodies aside, and passes through other movers, with a contact.
type Mover struct {
	Velocity scene.Vec // gravity adds to it, and what it runs into takes from it
	Gravity  scene.Factor
	Drop     bool // it falls through what is one-way

	// What the last step found.
	OnFloor, OnCeiling bool
	OnWall             int // -1 to the left, 1 to the right
	Floor              ecs.Entity

	floorAt scene.Vec
	carried scene.Vec // by the floor, since the last step
}

const (
	skin     = 1e-6 // within this, two edges touch
	steepest = 0.7  // the least upward part of a floor's normal
)

// prepareMove applies gravity, and finds how far the floor has carried the mover.
func (p *proxy) prepareMove(s *scene.Scene, gravity scene.Vec, dt float64) {
	m := p.mover
	m.Velocity, m.carried = m.Velocity.Add(gravity.Scale(m.Gravity.Float()*dt)), scene.Vec{}
	if m.OnFloor && s.World.Alive(m.Floor) {
		m.carried = s.WorldTransform(m.Floor).Pos().Sub(m.floorAt)
	}
	p.reach = p.bounds.Grow(m.Velocity.Len()*dt*2 + m.carried.Len() + 1)
}

// blocker is something that a mover may run into.
type blocker struct {
	solid.Block
	slope *proxy // nil for a box
}

// blocks reports whether p stops a mover.
func (p *proxy) blocks() bool { return !p.collider.Trigger && !p.isDynamic() && p.mover == nil }

func (sp *space) moveMovers(s *scene.Scene, dt float64) {
	sp.around = sp.around[:0]
	for _, p := range sp.pairs {
		if p.a.mover != nil && p.b.blocks() {
			sp.around = append(sp.around, p)
		} else if p.b.mover != nil && p.a.blocks() {
			sp.around = append(sp.around, pair{p.b, p.a})
		}
	}
	byMover := func(p pair, e ecs.Entity) int { return compareEntities(p.a.entity, e) }
	slices.SortStableFunc(sp.around, func(p, q pair) int { return byMover(p, q.a.entity) })
	for _, p := range sp.placed {
		if p.mover == nil {
			continue
		}
		sp.blockers, sp.blocks = sp.blockers[:0], sp.blocks[:0]
		if p.collider.meets(tile) {
			sp.blocks = scene.Local[solid.Tiles](s).Append(s, sp.blocks, p.reach)
		}
		for _, b := range sp.blocks {
			sp.blockers = append(sp.blockers, blocker{Block: b})
		}
		for i, _ := slices.BinarySearchFunc(sp.around, p.entity, byMover); i < len(sp.around) && sp.around[i].a == p; i++ {
			other := sp.around[i].b
			if sp.blockers = append(sp.blockers, blocker{Block: solid.Block{Rect: other.bounds, Map: other.entity, OneWay: other.collider.OneWay}}); !other.isBox() {
				sp.blockers[len(sp.blockers)-1].slope = other
			}
		}
		sp.slide(s, p, dt)
	}
}

func (sp *space) slide(s *scene.Scene, p *proxy, dt float64) {
	m, wasOnFloor := p.mover, p.mover.OnFloor
	m.OnFloor, m.OnCeiling, m.OnWall, m.Floor = false, false, 0, ecs.Entity{}
	sp.pushOut(p, true)
	if m.carried.Y < 0 { // a floor that has risen has pushed it already, unless that is one-way
		m.carried.Y = 0
	}
	// Boxes stop a move of any length. Other shapes are found by overlap, so moves near them are short.
	motion, steps := m.Velocity.Scale(dt).Add(m.carried), 1.0
	if slices.ContainsFunc(sp.blockers, func(b blocker) bool { return b.slope != nil }) {
		steps = min(math.Ceil(motion.Len()/max(min(p.bounds.W, p.bounds.H)/4, 0.5)), 256)
	}
	for range int(steps) {
		sp.sweep(p, scene.Vec{X: math.Copysign(1, motion.X)}, math.Abs(motion.X)/steps)
		sp.sweep(p, scene.Vec{Y: math.Copysign(1, motion.Y)}, math.Abs(motion.Y)/steps)
		sp.pushOut(p, false)
	}
	if from := p.place.Pos(); wasOnFloor && !m.OnFloor && m.Velocity.Y >= 0 { // keep to a slope that falls away
		sp.sweep(p, scene.Vec{Y: 1}, min(math.Abs(motion.X)+0.5, p.bounds.H/2))
		if sp.pushOut(p, false); !m.OnFloor {
			p.moveTo(from)
		}
	}
	if m.OnFloor {
		m.floorAt = s.WorldTransform(m.Floor).Pos()
	}
	p.body.SetVelocityVector(cp.Vector(m.Velocity))
	s.SetWorldPosition(p.entity, p.place.Pos())
}

// sweep moves along an axis until a box is in the way.
func (sp *space) sweep(p *proxy, direction scene.Vec, distance float64) {
	across := scene.Vec{X: math.Abs(direction.Y), Y: math.Abs(direction.X)}
	var hit *blocker
	for i := range sp.blockers {
		b := &sp.blockers[i]
		apart, reach := b.Centre().Sub(p.bounds.Centre()), b.Size().Add(p.bounds.Size()).Scale(0.5)
		gap := apart.Dot(direction) - math.Abs(reach.Dot(direction))
		if b.slope == nil && distance > 0 && gap > -skin && gap <= distance && math.Abs(apart.Dot(across)) < reach.Dot(across)-skin &&
			(!b.OneWay || direction.Y > 0 && !p.mover.Drop) {
			hit, distance = b, max(gap, skin/4)
		}
	}
	if hit != nil && distance < skin {
		distance = 0
	}
	if p.moveTo(p.place.Pos().Add(direction.Scale(distance))); hit != nil {
		sp.meet(p, hit.Map, direction)
	}
}

// pushOut frees a mover from the slopes that it overlaps, and from boxes too if those may have moved into it.
func (sp *space) pushOut(p *proxy, ofBoxes bool) {
	m := p.mover
	for _, b := range sp.blockers {
		if !b.Grow(-skin).Overlaps(p.bounds) || b.slope == nil && !ofBoxes {
			continue
		}
		normal, depth := shortestWayOut(p.bounds, b.Rect)
		if b.slope != nil {
			var c Contact
			c, depth, _ = sp.solver.next().collide(p, b.slope, sp.solver.space)
			normal = c.Normal
		}
		isFloor := normal.Y > steepest
		if depth <= 0 || b.OneWay && (!isFloor || m.Drop || m.Velocity.Y < 0 || b.slope == nil && depth > skin-m.carried.Y) {
			continue
		}
		if isFloor { // straight up, so that it does not slip down
			normal, depth = scene.Vec{Y: 1}, depth/normal.Y
		}
		p.moveTo(p.place.Pos().Sub(normal.Scale(depth)))
		sp.meet(p, b.Map, normal)
	}
}

// shortestWayOut returns the direction in which one box lies from another that it overlaps, and by how much.
func shortestWayOut(from, to scene.Rect) (normal scene.Vec, depth float64) {
	apart, reach := to.Centre().Sub(from.Centre()), to.Size().Add(from.Size()).Scale(0.5)
	if x, y := reach.X-math.Abs(apart.X), reach.Y-math.Abs(apart.Y); x < y {
		return scene.Vec{X: math.Copysign(1, apart.X)}, x
	}
	return scene.Vec{Y: math.Copysign(1, apart.Y)}, reach.Y - math.Abs(apart.Y)
}

// meet records that a mover has come against something in a direction.
func (sp *space) meet(p *proxy, other ecs.Entity, normal scene.Vec) {
	m := p.mover
	m.Velocity = m.Velocity.Sub(normal.Scale(max(0, m.Velocity.Dot(normal))))
	switch {
	case normal.Y > steepest:
		m.OnFloor, m.Floor = true, other
	case normal.Y < -steepest:
		m.OnCeiling = true
	default:
		m.OnWall = cmp.Compare(normal.X, 0)
	}
	sp.touches = append(sp.touches, Contact{p.entity, other, p.bounds.Centre().Add(normal.Mul(p.bounds.Size()).Scale(0.5)), normal})
}
