package physics

import (
	"math"
	"slices"
	"sync"

	"github.com/jakecoffman/cp/v2"

	"github.com/molt-engine/molt/components/internal/solid"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// proxy is an object as cp sees it. It is set from the components before each use, so it holds no state.
type proxy struct {
	entity   ecs.Entity
	collider *Collider
	dynamics *Body // nil without one
	mover    *Mover
	block    int32

	body   *cp.Body
	shape  *cp.Shape
	made   outline // that shape was made from
	bounds scene.Rect
	reach  scene.Rect // covers where it is likely to come in this step
	place  scene.Matrix
	angle  float64
	moment float64 // for a mass of 1
}

type outline struct {
	size, offset, scale scene.Vec
	radius              float64
	points              []scene.Vec
}

func (a *outline) equal(b *outline) bool {
	return a.size == b.size && a.offset == b.offset && a.scale == b.scale && a.radius == b.radius && slices.Equal(a.points, b.points)
}

// newBodies guards a counter that cp keeps for all its users.
var newBodies sync.Mutex

func newProxy() *proxy {
	newBodies.Lock()
	defer newBodies.Unlock()
	return &proxy{body: cp.NewBody(cp.INFINITY, cp.INFINITY)}
}

// set places a collider, at rest and immovable.
func (p *proxy) set(e ecs.Entity, c *Collider, place scene.Matrix) {
	p.entity, p.collider, p.dynamics, p.mover, p.block, p.place, p.angle = e, c, nil, nil, 0, place, 0
	o := outline{size: c.Size, offset: c.Offset, scale: scene.Vec{X: place.A, Y: place.D}, radius: c.Radius, points: c.Points}
	if place.B != 0 || place.C != 0 {
		t := place.Transform()
		round := func(f scene.Factor) float64 { return math.Round(f.Float()*1e6) / 1e6 } // so that turning makes no new shape
		p.angle, o.scale = t.Rotation, scene.Vec{X: round(t.ScaleX), Y: round(t.ScaleY)}
	}
	if p.shape == nil || !o.equal(&p.made) {
		p.makeShape(o)
	}
	p.body.SetMass(cp.INFINITY)
	p.body.SetMoment(cp.INFINITY)
	p.body.SetVelocity(0, 0)
	p.body.SetAngularVelocity(0)
	p.body.SetAngle(p.angle)
	p.shape.SetHashId(cp.HashValue(e.Slot()))
	p.shape.SetFriction(max(c.Friction, 0))
	p.moveTo(place.Pos())
}

func (p *proxy) moveTo(at scene.Vec) {
	p.place.X, p.place.Y = at.X, at.Y
	p.body.SetPosition(cp.Vector(at))
	b := p.shape.CacheBB()
	p.bounds = scene.Rect{X: b.L, Y: b.B, W: b.R - b.L, H: b.T - b.B}
}

func (p *proxy) makeShape(o outline) {
	const least = 1e-3
	o.points = slices.Clone(o.points)
	p.made = o
	corners := o.points
	if len(corners) < 3 && o.size == (scene.Vec{}) {
		radius, centre := max(o.radius*max(math.Abs(o.scale.X), math.Abs(o.scale.Y)), least), cp.Vector(o.offset.Mul(o.scale))
		p.shape, p.moment = cp.NewCircle(p.body, radius, centre), cp.MomentForCircle(1, 0, radius, centre)
		return
	}
	if len(corners) < 3 {
		box := scene.Around(scene.Vec{}, scene.Vec{X: max(o.size.X, least), Y: max(o.size.Y, least)}).Corners()
		corners = box[:]
	}
	vertices := make([]cp.Vector, len(corners))
	for i, c := range corners {
		vertices[i] = cp.Vector(c.Add(o.offset).Mul(o.scale))
	}
	vertices = vertices[:cp.ConvexHull(len(vertices), vertices, nil, 0)]
	if len(vertices) < 3 {
		p.shape, p.moment = cp.NewSegment(p.body, vertices[0], vertices[len(vertices)-1], least), 1
		return
	}
	p.shape, p.moment = cp.NewPolyShapeRaw(p.body, len(vertices), vertices, 0), cp.MomentForPoly(1, len(vertices), vertices, cp.Vector{}, 0)
}

// isBox reports whether the shape is its bounds.
func (p *proxy) isBox() bool {
	return p.angle == 0 && len(p.made.points) < 3 && p.made.size != (scene.Vec{})
}

func (p *proxy) isDynamic() bool { return p.dynamics != nil && !p.dynamics.Kinematic }

var tile, ledge = &Collider{Size: scene.Vec{X: 1, Y: 1}, Friction: 1}, &Collider{Size: scene.Vec{X: 1, Y: 1}, Friction: 1, OneWay: true}

func colliderOf(b solid.Block) *Collider {
	if b.OneWay {
		return ledge
	}
	return tile
}

func (p *proxy) setBlock(b solid.Block) {
	p.set(b.Map, colliderOf(b), scene.Matrix{A: b.W, D: b.H, X: b.Centre().X, Y: b.Centre().Y})
	p.block = int32(b.Y)
}

// pool keeps proxies from step to step, in the order they were asked for, so most find their shape made.
type pool struct {
	all  []*proxy
	used int
}

func (l *pool) next() *proxy {
	if l.used++; l.used > len(l.all) {
		l.all = append(l.all, newProxy())
	}
	return l.all[l.used-1]
}

// bySlot keeps the proxy of each entity.
type bySlot []*proxy

func (l *bySlot) of(e ecs.Entity) *proxy {
	if missing := e.Slot() + 1 - len(*l); missing > 0 {
		*l = append(*l, make([]*proxy, missing)...)
	}
	if (*l)[e.Slot()] == nil {
		(*l)[e.Slot()] = newProxy()
	}
	return (*l)[e.Slot()]
}
