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

// space is a scene.Local with the working memory of a step.
type space struct {
	proxies  bySlot
	tiles    pool
	blocks   []solid.Block
	placed   []*proxy
	pairs    []pair
	around   []pair // a mover, and what may block it
	blockers []blocker
	touches  []Contact
	solver   solver
	looking  *proxy // for Cast and Overlap
}

type pair struct{ a, b *proxy }

func step(s *scene.Scene) {
	dt := s.Delta()
	if dt == 0 {
		return
	}
	sp, settings, state := scene.Local[space](s), ecs.Resource[Settings](s.World), ecs.Resource[contacts](s.World)
	sp.tiles.used = 0
	sp.place(s, settings.Gravity, dt)
	sp.findPairs()
	sp.moveMovers(s, dt)
	sp.pairWithTiles(s)
	const mostSubsteps = 64
	substeps := min(max(settings.Substeps, 1), mostSubsteps)
	if !slices.ContainsFunc(sp.placed, func(p *proxy) bool { return p.dynamics != nil }) {
		substeps = 1
	}
	for range substeps {
		sp.substep(settings, state, dt/float64(substeps))
	}
	sp.writeBack(s, settings.Gravity, dt)
	sp.touches = state.replace(s, sp.touches)
}

func (sp *space) pairWithTiles(s *scene.Scene) {
	for _, p := range sp.placed {
		if p.dynamics == nil || !p.collider.meets(tile) {
			continue
		}
		sp.blocks = scene.Local[solid.Tiles](s).Append(s, sp.blocks[:0], p.reach)
		for _, b := range sp.blocks {
			if b.Overlaps(p.reach) {
				block := sp.tiles.next()
				block.setBlock(b)
				sp.pairs = append(sp.pairs, pair{p, block})
			}
		}
	}
}

func (sp *space) substep(settings *Settings, state *contacts, dt float64) {
	for _, p := range sp.pairs {
		if p.a.shape.BB().Intersects(p.b.shape.BB()) {
			sp.collide(p.a, p.b, state)
		}
	}
	sp.solver.solve(sp.placed, settings, state, dt)
	for _, p := range sp.placed {
		if p.dynamics != nil {
			cp.BodyUpdatePosition(p.body, dt)
			p.shape.CacheBB()
		}
	}
}

func (sp *space) place(s *scene.Scene, gravity scene.Vec, dt float64) {
	type collides struct {
		*Collider
		Body  *Body  `ecs:"optional"`
		Mover *Mover `ecs:"optional"`
		_     ecs.With[scene.Transform]
	}
	sp.placed = sp.placed[:0]
	s.ReadTransforms(func() {
		for e, c := range ecs.Query[collides](s.World) {
			p, place := sp.proxies.of(e), s.WorldTransform(e)
			if sum := place.A + place.B + place.C + place.D + place.X + place.Y; math.IsNaN(sum) || math.IsInf(sum, 0) {
				continue
			}
			p.set(e, c.Collider, place)
			p.reach = p.bounds.Grow(skin)
			if sp.placed, p.mover = append(sp.placed, p), c.Mover; c.Mover != nil {
				p.prepareMove(s, gravity, dt)
			} else if p.dynamics = c.Body; c.Body != nil {
				p.wake(dt)
			}
		}
	})
}

// wake gives a proxy its body's motion, and the reach of that.
func (p *proxy) wake(dt float64) {
	b := p.dynamics
	p.reach = p.bounds.Grow((b.Velocity.Len()+math.Abs(b.Spin)*p.bounds.Size().Len()/2)*dt + 1)
	p.body.SetVelocityVector(cp.Vector(b.Velocity))
	if p.body.SetAngularVelocity(b.Spin); !b.Kinematic {
		p.body.SetMass(b.mass())
	}
	if !b.Kinematic && !b.Upright {
		p.body.SetMoment(b.mass() * p.moment)
	}
}

// findPairs sweeps along the axis in which things are most spread out. The order of its result depends on the state alone.
func (sp *space) findPairs() {
	var sum, squares scene.Vec
	for _, p := range sp.placed {
		c := p.bounds.Centre()
		sum, squares = sum.Add(c), squares.Add(c.Mul(c))
	}
	spread, axis := squares.Scale(float64(len(sp.placed))).Sub(sum.Mul(sum)), scene.Vec{X: 1}
	if spread.Y > spread.X {
		axis = scene.Vec{Y: 1}
	}
	slices.SortFunc(sp.placed, func(a, b *proxy) int {
		return cmp.Or(cmp.Compare(a.reach.Min().Dot(axis), b.reach.Min().Dot(axis)), compareEntities(a.entity, b.entity))
	})
	sp.pairs = sp.pairs[:0]
	for i, a := range sp.placed {
		end := a.reach.Max().Dot(axis)
		for _, b := range sp.placed[i+1:] {
			if b.reach.Min().Dot(axis) > end {
				break
			}
			if !a.reach.Overlaps(b.reach) || a.isScenery() && b.isScenery() || !a.collider.meets(b.collider) {
				continue
			}
			if a.entity.Slot() < b.entity.Slot() {
				sp.pairs = append(sp.pairs, pair{a, b})
			} else {
				sp.pairs = append(sp.pairs, pair{b, a})
			}
		}
	}
	slices.SortFunc(sp.pairs, func(p, q pair) int {
		return cmp.Or(compareEntities(p.a.entity, q.a.entity), compareEntities(p.b.entity, q.b.entity))
	})
}

func (p *proxy) isScenery() bool { return p.dynamics == nil && p.mover == nil && !p.collider.Trigger }

func (sp *space) collide(a, b *proxy, state *contacts) {
	j := sp.solver.next()
	c, depth, touching := j.collide(a, b, sp.solver.space)
	if !touching || !a.admits(b, c.Normal, depth) || !b.admits(a, c.Normal.Scale(-1), depth) {
		return
	}
	if sp.touches = append(sp.touches, c); !a.collider.Trigger && !b.collider.Trigger && (a.isDynamic() || b.isDynamic()) {
		sp.solver.keep(j, a, b, state)
	}
}

// admits is false if p is one-way, and the other, which lies along the normal, is not landing on it.
func (p *proxy) admits(other *proxy, normal scene.Vec, depth float64) bool {
	if !p.collider.OneWay {
		return true
	}
	const perTick, always = 1.0 / 30, 2
	falling := other.body.Velocity().Y - p.body.Velocity().Y
	return normal.Y < -0.7 && falling > -1 && depth < always+falling*perTick && (other.mover == nil || !other.mover.Drop)
}

func (sp *space) writeBack(s *scene.Scene, gravity scene.Vec, dt float64) {
	for _, p := range sp.placed {
		if b := p.dynamics; b != nil {
			b.Velocity, b.Spin = scene.Vec(p.body.Velocity()), p.body.AngularVelocity()
			s.SetWorldPosition(p.entity, scene.Vec(p.body.Position()))
			ecs.Get[scene.Transform](s.World, p.entity).Rotation += p.body.Angle() - p.angle
		}
	}
	type free struct {
		*Body
		At *scene.Transform
		_  ecs.Without[Collider]
	}
	for _, f := range ecs.Query[free](s.World) {
		if !f.Kinematic {
			f.Velocity = f.Velocity.Scale(math.Exp(-f.Drag * dt)).Add(gravity.Scale(f.Gravity.Float() * dt))
		}
		f.At.Move(f.Velocity.Scale(dt))
		f.At.Rotation += f.Spin * dt
	}
}
