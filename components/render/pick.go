package render

import (
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// picker finds the topmost quad at a point of the screen.
type picker struct {
	x, y  float32
	found ecs.Entity
	top   brush
}

func pick(s *scene.Scene, at scene.Vec) ecs.Entity {
	f, p := scene.Local[Frame](s), &picker{x: float32(at.X), y: float32(at.Y)}
	f.picker = p
	s.ReadTransforms(func() { f.collect(s) })
	f.picker = nil
	return p.found
}

func (p *picker) consider(f *Frame, q *quad) {
	var left, right bool
	for i := range 4 {
		next := (i + 1) % 4
		side := (q.x[next]-q.x[i])*(p.y-q.y[i]) - (q.y[next]-q.y[i])*(p.x-q.x[i])
		left, right = left || side < 0, right || side > 0
	}
	if left != right && !f.entity.IsZero() && (p.found.IsZero() || f.brush.compare(&p.top) >= 0) {
		p.found, p.top = f.entity, f.brush
	}
}

func onScreen(s *scene.Scene, e ecs.Entity) (_ scene.Matrix, isHUD bool) {
	_, h := scene.InAncestors[HUD](s, e)
	if h == nil {
		return scene.Matrix{}, false
	}
	return scene.At(s.Window().Screen().Mul(h.Anchor)).Matrix(), true
}
