package physics

import (
	"cmp"
	"fmt"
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
	index    index // of placed
	near     []int
	pairs    []pair
	around   []pair // a mover, and what may block it
	blockers []blocker
	touches  []Contact
	byB      secondOrder
	solver   solver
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
	sp.touches, sp.byB.of = state.replace(s, sp.touches), nil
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
			p := sp.proxies.of(e)
			p.set(e, c.Collider, s.WorldTransform(e))
			p.reach = p.bounds.Grow(skin)
			if p.mover = c.Mover; c.Mover != nil {
				p.prepareMove(s, gravity, dt)
			} else if p.dynamics = c.Body; c.Body != nil {
				p.wake(dt)
			}
			if p.isSound() {
				sp.placed = append(sp.placed, p)
			} else {
				s.Warn(fmt.Errorf("physics passes over %s, whose place, size or motion is not a finite number", cmp.Or(s.Name(e), "an object")))
			}
		}
	})
}

// isSound is false for numbers that would overflow in cp, which would pass them on to all that stands on the same ground.
func (p *proxy) isSound() bool {
	const largest = 1e15
	sum := math.Abs(p.reach.X) + math.Abs(p.reach.Y) + p.reach.W + p.reach.H + p.moment + math.Abs(p.collider.Friction) + math.Abs(p.collider.Bounce)
	if b := p.dynamics; b != nil {
		sum += b.mass() + math.Abs(b.Gravity.Float()) + math.Exp(-b.Drag)
	}
	return sum < largest*largest && p.reach.W+p.reach.H < largest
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
		p.body.SetMoment(b.mass() * max(p.moment, 1e-6))
	}
}

// findPairs lists what may touch in this step. The order depends on the state alone.
func (sp *space) findPairs() {
	slices.SortFunc(sp.placed, func(a, b *proxy) int { return compareEntities(a.entity, b.entity) })
	if sp.pairs = sp.pairs[:0]; !slices.ContainsFunc(sp.placed, func(p *proxy) bool { return !p.isScenery() }) {
		return
	}
	sp.index.build(len(sp.placed), func(i int) scene.Rect { return sp.placed[i].reach })
	for i, a := range sp.placed {
		if a.isScenery() {
			continue
		}
		sp.near = sp.index.appendNear(sp.near[:0], a.reach)
		slices.Sort(sp.near)
		for _, k := range sp.near {
			if b := sp.placed[k]; k > i && a.collider.meets(b.collider) {
				sp.pairs = append(sp.pairs, pair{a, b})
			} else if k < i && b.isScenery() && a.collider.meets(b.collider) {
				sp.pairs = append(sp.pairs, pair{b, a})
			}
		}
	}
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
