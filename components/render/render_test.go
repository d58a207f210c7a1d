package render_test

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

func TestASystemAfterThePluginsLastDrawsNothingAgain(t *testing.T) {
	collections := 0
	s := scenetest.New(t, func(app *scene.App) {
		render.Collect(app, func(*render.Frame) { collections++ })
		app.Add(scene.Draw, func(s *scene.Scene) { render.UpTo(s, render.All) }).Last()
	})
	for frame := 1; frame <= 3; frame++ {
		if s.Runner().Draw(ebiten.NewImage(1, 1)); collections != frame {
			t.Fatalf("%d frames were collected %d times", frame, collections)
		}
	}
}
