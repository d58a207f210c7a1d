// Package debug draws lines and text over the world from any system. What a tick draws shows until the next.
package debug

import (
	"fmt"
	"image/color"

	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Plugin shows what this package's functions draw. Without it they do nothing.
func Plugin(app *scene.App) {
	l := scene.Local[list](app)
	l.on = true
	app.Add(scene.Input, func(*scene.Scene) { l.ticked = l.ticked[:0] })
	render.Collect(app, l.submit)
}

type list struct {
	on            bool
	ticked, drawn []func(*render.Frame) // by the last tick, and by Draw systems since the last frame was sorted
	line          float64               // where the next of Print goes
}

func (l *list) submit(f *render.Frame) {
	l.line = 0
	for _, items := range [][]func(*render.Frame){l.ticked, l.drawn} {
		for _, submit := range items {
			submit(f)
		}
	}
	l.drawn = l.drawn[:0]
}

func add(s *scene.Scene, c color.Color, submit func(f *render.Frame, pixel float64)) {
	l, look := scene.Local[list](s), render.Look{Layer: render.AllWorld, Color: color.NRGBAModel.Convert(c).(color.NRGBA)}
	into := &l.ticked
	if s.Surface() != nil {
		into = &l.drawn
	}
	if l.on {
		*into = append(*into, func(f *render.Frame) {
			f.InWorld(look)
			submit(f, 1/f.Matrix.Scale())
		})
	}
}

// Line draws a line in the world.
func Line(s *scene.Scene, from, to scene.Vec, c color.Color) {
	add(s, c, func(f *render.Frame, pixel float64) { shape.Path(f, []scene.Vec{from, to}, pixel, false) })
}

// Rect draws the edge of a rectangle.
func Rect(s *scene.Scene, r scene.Rect, c color.Color) {
	add(s, c, func(f *render.Frame, pixel float64) { shape.Outline(f, r, 0, pixel) })
}

// Circle draws a circle.
func Circle(s *scene.Scene, centre scene.Vec, radius float64, c color.Color) {
	add(s, c, func(f *render.Frame, pixel float64) {
		shape.Outline(f, scene.Around(centre, scene.Vec{}).Grow(radius), radius, pixel)
	})
}

// Label writes values, as fmt.Sprintln does, above a point of the world.
func Label(s *scene.Scene, at scene.Vec, values ...any) {
	words := join(values)
	add(s, color.White, func(f *render.Frame, _ float64) { write(f, words, f.Matrix.Point(at), scene.Vec{Y: 0.5}) })
}

// Print writes values on the next line at the screen's top left.
func Print(s *scene.Scene, values ...any) {
	words, l := join(values), scene.Local[list](s)
	add(s, color.White, func(f *render.Frame, _ float64) {
		write(f, words, scene.Vec{X: 6, Y: 4 + l.line}, scene.Vec{X: -0.5, Y: -0.5})
		l.line += text.Measure(s, words, style).Y
	})
}

func join(values []any) string {
	line := fmt.Sprintln(values...)
	return line[:len(line)-1]
}

var style = text.Style{Size: 14}

func write(f *render.Frame, words string, at, pivot scene.Vec) {
	f.OnScreen(ecs.Entity{}, render.Look{Layer: render.AllWorld, Color: color.NRGBA{A: 255}})
	text.Write(f, words, style, at.Add(scene.Vec{X: 1, Y: 1}), pivot)
	f.Tint(color.NRGBA{}, 1)
	text.Write(f, words, style, at, pivot)
}
