package render_test

import (
	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/scene"
)

type HealthBar struct {
	render.Look
	Share float64
}

func ExampleAdd() {
	molt.Run(func(app *scene.App) {
		render.Add(app, func(f *render.Frame, bar *HealthBar) {
			shape.Fill(f, scene.Rect{X: -20, Y: -30, W: 40 * bar.Share, H: 4}, 2) // in the object's own coordinates
		}, nil)
		app.Add(scene.Start, func(s *scene.Scene) { s.Spawn(scene.Transform{X: 100, Y: 100}, HealthBar{Share: 0.7}) })
	})
}
