package physics

import (
	"math"
	"slices"

	"github.com/jakecoffman/cp/v2"

	"github.com/molt-engine/molt/components/internal/solid"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Filter says what a query passes through. The zero value stops at everything but triggers.
type Filter struct {
	Except   ecs.Entity
	Ignores  []int // layers
	Triggers bool  // finds those too
}

// lookout is a scene.Local with the working memory of a query.
type lookout struct {
	proxy  *proxy
	blocks []solid.Block
}

// eachNear visits the colliders and tiles near a rectangle. The proxy lasts for the call.
func eachNear(s *scene.Scene, in *Survey, f Filter, near scene.Rect, visit func(*proxy)) {
	l, proxies := scene.Local[lookout](s), &scene.Local[space](s).proxies
	consider := func(e ecs.Entity, c *Collider, place scene.Matrix) {
		if e != f.Except && (f.Triggers || !c.Trigger) && !slices.Contains(f.Ignores, c.Layer) && place.Bounds(c.extent()).Overlaps(near) {
			p := proxies.of(e)
			p.set(e, c, place)
			visit(p)
		}
	}
	if in != nil {
		in.visitNear(near, consider)
	} else {
		visitNear(s, near, consider)
	}
	if l.proxy == nil {
		l.proxy = newProxy()
	}
	l.blocks = scene.Local[solid.Tiles](s).Append(s, l.blocks[:0], near)
	for _, b := range l.blocks {
		if b.Map != f.Except && !slices.Contains(f.Ignores, tile.Layer) && b.Overlaps(near) {
			l.proxy.setBlock(b)
			visit(l.proxy)
		}
	}
}

// visitNear looks at every collider where it is now, and visits those that a cheap test does not rule out.
func visitNear(s *scene.Scene, near scene.Rect, visit func(ecs.Entity, *Collider, scene.Matrix)) {
	centre, half := near.Centre(), near.Size().Scale(0.5)
	s.ReadTransforms(func() {
		for chunk := range ecs.Chunks[*Collider](s.World) {
			colliders, places := ecs.Column[Collider](chunk), ecs.Column[scene.Transform](chunk)
			alone := places != nil && !scene.InTrees(chunk)
			for i, e := range chunk.Entities() {
				c := &colliders[i]
				if alone && c.Points == nil {
					t := &places[i]
					reach := math.Abs(c.Offset.X) + math.Abs(c.Offset.Y) + math.Abs(c.Size.X) + math.Abs(c.Size.Y) + math.Abs(c.Radius) + skin
					reach *= math.Abs(t.ScaleX.Float()) + math.Abs(t.ScaleY.Float())
					if math.Abs(t.X-centre.X) > half.X+reach || math.Abs(t.Y-centre.Y) > half.Y+reach {
						continue
					}
				}
				visit(e, c, s.WorldTransform(e))
			}
		}
	})
}

// extent returns a rectangle around the collider.
func (c *Collider) extent() scene.Rect {
	r := scene.Around(c.Offset, c.Size).Grow(c.Radius + skin)
	for _, p := range c.Points {
		r = r.Union(scene.Around(p.Add(c.Offset), scene.Vec{}))
	}
	return r
}

// Hit is where a ray ends.
type Hit struct {
	Entity        ecs.Entity
	Point, Normal scene.Vec
	Distance      float64
}

// Cast returns the first thing on the line between two points. It looks at every collider in the scene; for many calls in a tick, use a [Survey].
func Cast(s *scene.Scene, from, to scene.Vec, f Filter) (hit Hit, ok bool) {
	return cast(s, nil, from, to, f)
}

func cast(s *scene.Scene, in *Survey, from, to scene.Vec, f Filter) (hit Hit, ok bool) {
	nearest := math.Inf(1)
	eachNear(s, in, f, scene.Around(from, scene.Vec{}).Union(scene.Around(to, scene.Vec{})).Grow(skin), func(p *proxy) {
		var info cp.SegmentQueryInfo
		if !p.shape.SegmentQuery(cp.Vector(from), cp.Vector(to), 0, &info) || info.Alpha >= nearest || p.collider.OneWay && (info.Alpha == 0 || info.Normal.Y > -steepest) {
			return
		}
		nearest, ok = info.Alpha, true
		hit = Hit{p.entity, from.Lerp(to, nearest), scene.Vec(info.Normal), nearest * to.Sub(from).Len()}
	})
	return hit, ok
}

// Overlap appends the objects that reach into a circle, each once. It costs what [Cast] does.
func Overlap(s *scene.Scene, into []ecs.Entity, centre scene.Vec, radius float64, f Filter) []ecs.Entity {
	return overlap(s, nil, into, centre, radius, f)
}

func overlap(s *scene.Scene, in *Survey, into []ecs.Entity, centre scene.Vec, radius float64, f Filter) []ecs.Entity {
	first := len(into)
	eachNear(s, in, f, scene.Around(centre, scene.Vec{}).Grow(radius+skin), func(p *proxy) {
		if p.shape.PointQuery(cp.Vector(centre)).Distance <= radius && (len(into) == first || into[len(into)-1] != p.entity) {
			into = append(into, p.entity)
		}
	})
	return into
}

func outlines(s *scene.Scene, within scene.Rect) (all [][]scene.Vec) {
	eachNear(s, nil, Filter{Triggers: true}, within, func(p *proxy) {
		var points []scene.Vec
		if polygon, ok := p.shape.Class.(*cp.PolyShape); ok {
			for i := range polygon.Count() {
				points = append(points, scene.Vec(p.body.LocalToWorld(polygon.Vert(i))))
			}
		}
		for i := 0; len(points) == i && i < 20; i++ {
			points = append(points, p.bounds.Centre().Add(scene.Heading(float64(i)*math.Pi/10).Mul(p.bounds.Size().Scale(0.5))))
		}
		all = append(all, points)
	})
	return all
}
