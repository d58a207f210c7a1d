package shape_test

import (
	"image/color"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/scene"
)

func ExampleShape() {
	molt.Run(func(app *scene.App) {
		app.Use(shape.Plugin)
		app.Add(scene.Start, func(s *scene.Scene) {
			s.Spawn(scene.Transform{X: 100, Y: 100}, shape.Shape{Radius: 30, Look: render.Look{Color: color.NRGBA{255, 136, 0, 255}}})
			s.Spawn(scene.Transform{X: 200, Y: 100}, shape.Shape{Size: scene.Vec{X: 80, Y: 40}, Stroke: 2})
		})
	})
}
