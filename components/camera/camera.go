// Package camera says what part of the world the screen shows. An object with a scene.Camera
// is at the middle of the screen, which turns with it; [Lens], [Follow] and [Bounds] go beside that.
package camera

import (
	"math"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/probe"
	"github.com/molt-engine/molt/scene"
)

// Plugin is used by those that draw.
func Plugin(app *scene.App) {
	app.Register(Lens{}, Follow{}, Bounds{})
	app.Require(scene.Camera{}, scene.Transform{})
	for _, part := range []any{Lens{}, Follow{}, Bounds{}} {
		app.Require(part, scene.Camera{})
	}
	app.Add(scene.Late, follow, confine).WhilePaused().Last()
	scene.Local[probe.Probe](app).View = View
}

// Lens sets how large the world looks.
type Lens struct {
	Zoom         scene.Factor `range:"0.25,8"`
	Height       float64      // if not zero, the world is first scaled so that this much of it fills the screen's height
	PixelPerfect bool         // the scale is rounded down to a whole number, and everything is drawn on whole pixels
	Offset       scene.Vec    // moves the view without the camera, as for a shake
}

// Follow moves a camera after another object.
type Follow struct {
	Target   ecs.Entity
	Offset   scene.Vec
	Lag      time.Duration // in which it closes about two thirds of the distance
	DeadZone scene.Vec     // the size of the area in which the target moves alone

	locked ecs.Entity // the target that it has already jumped to
}

// Bounds keeps what a camera sees within a part of the world. In a part that is too small, it stays at the middle.
type Bounds struct{ scene.Rect }

func follow(s *scene.Scene) {
	for e, f := range ecs.Query[*Follow](s.World) {
		if s.Paused() && f.locked == f.Target || !s.World.Alive(f.Target) || !ecs.Has[scene.Transform](s.World, e) {
			continue
		}
		at, goal := s.WorldTransform(e).Pos(), s.WorldTransform(f.Target).Pos().Add(f.Offset)
		if f.locked == f.Target {
			goal = at.Lerp(clamp(at, scene.Around(goal, f.DeadZone)), 1-math.Exp(-s.Delta()/max(f.Lag.Seconds(), 1e-9)))
		}
		f.locked = f.Target
		s.SetWorldPosition(e, goal)
	}
}

func confine(s *scene.Scene) {
	for e, b := range ecs.Query[*Bounds](s.World) {
		if b.W > 0 && b.H > 0 && ecs.Has[scene.Transform](s.World, e) {
			seen := visible(s, viewOf(s, e))
			room := scene.Vec{X: max(0, b.W-seen.W), Y: max(0, b.H-seen.H)}
			s.SetWorldPosition(e, clamp(s.WorldTransform(e).Pos(), scene.Around(b.Centre(), room)))
		}
	}
}

func clamp(p scene.Vec, r scene.Rect) scene.Vec {
	return scene.Vec{X: min(max(p.X, r.X), r.X+r.W), Y: min(max(p.Y, r.Y), r.Y+r.H)}
}

// View returns the matrix from the world to the screen. Without a camera, the two are the same.
func View(s *scene.Scene) scene.Matrix {
	if e, ok := s.Camera(); ok {
		return viewOf(s, e)
	}
	return scene.Matrix{A: 1, D: 1}
}

func lensOf(s *scene.Scene, e ecs.Entity) (lens Lens) {
	if l := ecs.Get[Lens](s.World, e); l != nil {
		lens = *l
	}
	return lens
}

func viewOf(s *scene.Scene, e ecs.Entity) scene.Matrix {
	screen, lens, placed := s.Window().Screen(), lensOf(s, e), s.WorldTransform(e)
	scale := lens.Zoom.Float()
	if lens.Height > 0 {
		scale *= screen.Y / lens.Height
	}
	if lens.PixelPerfect {
		scale = max(1, math.Floor(scale+1e-9))
	}
	m := scene.Transform{Rotation: -math.Atan2(placed.C, placed.A), ScaleX: scene.Times(scale), ScaleY: scene.Times(scale)}.Matrix()
	shift := screen.Scale(0.5).Sub(m.Point(placed.Pos().Add(lens.Offset)))
	m.X, m.Y = shift.X, shift.Y
	return m
}

// PixelPerfect reports whether the scene's camera is.
func PixelPerfect(s *scene.Scene) bool {
	e, _ := s.Camera()
	return lensOf(s, e).PixelPerfect
}

// ToScreen returns where a point of the world is on the screen.
func ToScreen(s *scene.Scene, world scene.Vec) scene.Vec { return View(s).Point(world) }

// ToWorld returns the point of the world at a place on the screen.
func ToWorld(s *scene.Scene, screen scene.Vec) scene.Vec {
	inverse, _ := View(s).Inverse()
	return inverse.Point(screen)
}

// Visible returns the smallest rectangle of the world around what the screen shows.
func Visible(s *scene.Scene) scene.Rect { return visible(s, View(s)) }

func visible(s *scene.Scene, view scene.Matrix) scene.Rect {
	inverse, _ := view.Inverse()
	screen := s.Window().Screen()
	return inverse.Bounds(scene.Rect{W: screen.X, H: screen.Y})
}
