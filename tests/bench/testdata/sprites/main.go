// This draws what the variable SHOW says, and prints a line for every 60 frames.
package main

import (
	"fmt"
	"os"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

type Unused struct {
	X, Y float64
}

func Game(app *scene.App) {
	app.Use(sprite.Plugin)
	app.Register(Unused{})
	app.Add(scene.Start, start)
	app.Add(scene.Update, move)
	app.Add(scene.Draw, count)
}

func start(s *scene.Scene) {
	s.Spawn(scene.Transform{X: 320, Y: 180, ScaleX: scene.Times(24), ScaleY: scene.Times(16)}, sprite.Sprite{Image: assets.Path("sheet.png"), Look: render.Look{Layer: 1}})
	for i := 0; os.Getenv("SHOW") == "sprites" && i < 10_000; i++ {
		s.Spawn(scene.Transform{X: float64(i * 7 % 640), Y: float64(i * 13 % 360)}, sprite.Sprite{Image: assets.Path("sheet.png"), Cell: scene.Vec{X: 4, Y: 4}}, Unused{})
	}
	for i := 0; os.Getenv("SHOW") == "images" && i < 100; i++ { // the first four are on the screen
		s.Spawn(scene.Transform{X: float64(i%2*640 + i/4*5000), Y: float64(i / 2 % 2 * 360)}, sprite.Sprite{Image: assets.Path(fmt.Sprint(i, ".png"))})
	}
}

func move(s *scene.Scene) {
	type moving struct {
		At *scene.Transform
		_  ecs.With[Unused]
	}
	for _, m := range ecs.Query[moving](s.World) {
		m.At.X += float64(s.Tick()/30%2)*2 - 1
	}
}

func count(s *scene.Scene) {
	if s.Frames()%60 == 0 {
		fmt.Println(s.Frames())
	}
}

func main() { molt.Run(Game, molt.Size(640, 360)) }
