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

// each visits the colliders and tiles near a rectangle, where they are now. The proxy lasts for the call.
func (f Filter) each(s *scene.Scene, near scene.Rect, visit func(*proxy)) {
	sp := scene.Local[space](s)
	s.ReadTransforms(func() {
		for e, c := range ecs.Query[*Collider](s.World) {
			if e == f.Except || c.Trigger && !f.Triggers || slices.Contains(f.Ignores, c.Layer) {
				continue
			}
			if place := s.WorldTransform(e); place.Bounds(c.extent()).Overlaps(near) {
				p := sp.proxies.of(e)
				p.set(e, c, place)
				visit(p)
			}
		}
	})
	if sp.looking == nil {
		sp.looking = newProxy()
	}
	sp.blocks = scene.Local[solid.Tiles](s).Append(s, sp.blocks[:0], near)
	for _, b := range sp.blocks {
		if b.Map != f.Except && !slices.Contains(f.Ignores, tile.Layer) && b.Overlaps(near) {
			sp.looking.setBlock(b)
			visit(sp.looking)
		}
	}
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

// Cast returns the first thing on the line between two points. It takes time for every collider in the scene.
func Cast(s *scene.Scene, from, to scene.Vec, f Filter) (hit Hit, ok bool) {
	nearest := math.Inf(1)
	f.each(s, scene.Around(from, scene.Vec{}).Union(scene.Around(to, scene.Vec{})).Grow(skin), func(p *proxy) {
		var info cp.SegmentQueryInfo
		if !p.shape.SegmentQuery(cp.Vector(from), cp.Vector(to), 0, &info) || info.Alpha >= nearest || p.collider.OneWay && (info.Alpha == 0 || info.Normal.Y > -steepest) {
			return
		}
		nearest, ok = info.Alpha, true
		hit = Hit{p.entity, from.Lerp(to, nearest), scene.Vec(info.Normal), nearest * to.Sub(from).Len()}
	})
	return hit, ok
}

// Overlap appends the objects that reach into a circle, each once. It takes time for every collider in the scene.
func Overlap(s *scene.Scene, into []ecs.Entity, centre scene.Vec, radius float64, f Filter) []ecs.Entity {
	first := len(into)
	f.each(s, scene.Around(centre, scene.Vec{}).Grow(radius+skin), func(p *proxy) {
		if p.shape.PointQuery(cp.Vector(centre)).Distance <= radius && (len(into) == first || into[len(into)-1] != p.entity) {
			into = append(into, p.entity)
		}
	})
	return into
}

func outlines(s *scene.Scene, within scene.Rect) (all [][]scene.Vec) {
	Filter{Triggers: true}.each(s, within, func(p *proxy) {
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
