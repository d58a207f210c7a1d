package main

import (
	"image/color"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Glow is a halo around an object.
type Glow struct{ Radius float64 }

func drawGlows(s *scene.Scene) {
	type glowing struct {
		*Glow
		At *scene.Transform
	}
	for _, g := range ecs.Query[glowing](s.World) {
		for ring := range 3 {
			disc(s, g.At.X, g.At.Y, g.Radius*float64(3-ring)/3, color.NRGBA{255, 214, 120, 16})
		}
	}
}
