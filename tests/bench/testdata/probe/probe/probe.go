// Package probe lets the screen show when an edit to any game has arrived. It prints a line for every 60 frames.
package probe

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Tint is a resource whose red a system sets, and a component whose green the scene file does. The blue is an image's.
type Tint struct{ Red, Green uint8 }

func Of(s *scene.Scene) *Tint { return ecs.Resource[Tint](s.World) }

func Plugin(app *scene.App) {
	app.Use(render.Plugin)
	app.Register(Tint{})
	app.Resource(Tint{})
	app.Add(scene.Draw, draw).Last()
}

func draw(s *scene.Scene) {
	screen, image := render.UpTo(s, render.All), render.Image(s, assets.Path("assets/probe.png"))
	for _, t := range ecs.Query[*Tint](s.World) {
		var o ebiten.DrawImageOptions
		o.GeoM.Scale(1, 10) // windows open above the middle of the screen
		o.GeoM.Translate(s.Window().Screen().X/2-8, s.Window().Screen().Y/2-80)
		o.ColorScale.Scale(float32(Of(s).Red)/255, float32(t.Green)/255, 1, 1)
		screen.DrawImage(image, &o)
	}
	if s.Frames()%60 == 0 {
		fmt.Println(s.Frames())
	}
}
