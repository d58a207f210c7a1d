package widget

import (
	"github.com/molt-engine/molt/scene"
)

// Top takes a strip off a rectangle's top, and returns it.
func Top(r *scene.Rect, height float64) scene.Rect {
	strip := scene.Rect{X: r.X, Y: r.Y, W: r.W, H: height}
	r.Y, r.H = r.Y+height, r.H-height
	return strip
}

// Bottom is like Top.
func Bottom(r *scene.Rect, height float64) scene.Rect {
	r.H -= height
	return scene.Rect{X: r.X, Y: r.Y + r.H, W: r.W, H: height}
}

// Left is like Top.
func Left(r *scene.Rect, width float64) scene.Rect {
	strip := scene.Rect{X: r.X, Y: r.Y, W: width, H: r.H}
	r.X, r.W = r.X+width, r.W-width
	return strip
}

// Right is like Top.
func Right(r *scene.Rect, width float64) scene.Rect {
	r.W -= width
	return scene.Rect{X: r.X + r.W, Y: r.Y, W: width, H: r.H}
}

// Inset moves a rectangle's sides and ends inwards.
func Inset(r scene.Rect, x, y float64) scene.Rect {
	return scene.Rect{X: r.X + x, Y: r.Y + y, W: r.W - 2*x, H: r.H - 2*y}
}
