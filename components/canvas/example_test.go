package canvas_test

import (
	"image/color"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/scene"
)

func ExampleScreen() {
	molt.Run(func(app *scene.App) {
		app.Add(scene.Draw, func(s *scene.Scene) { canvas.Screen(s).Fill(color.Gray{Y: uint8(s.Tick())}) })
	})
}
