// Package canvas joins a scene to Ebitengine: the screen that Draw systems draw on, the window, and the game loop.
package canvas

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/scene"
)

// Screen returns the image of the present frame. It panics outside the Draw stage.
func Screen(s *scene.Scene) *ebiten.Image {
	screen, ok := s.Surface().(*ebiten.Image)
	if !ok {
		panic("canvas: there is a screen only in the Draw stage; add this system with app.Add(scene.Draw, ...)")
	}
	return screen
}

// Loop is what a [Game] runs.
type Loop interface {
	Scene() *scene.Scene
	Update(scene.Devices) // runs one tick
	Draw(surface any)
	Done() bool
}

// Game is a Loop as an ebiten.Game.
type Game struct{ Loop Loop }

// Update runs one tick.
func (g Game) Update() error {
	if g.Loop.Update(ReadDevices(g.Loop.Scene().Window().Screen().X)); g.Loop.Done() {
		return ebiten.Termination
	}
	ebiten.SetTPS(g.Loop.Scene().TickRate())
	return nil
}

// Draw runs the Draw stage.
func (g Game) Draw(screen *ebiten.Image) { g.Loop.Draw(screen) }

// Layout returns the size that the window resource asks for.
func (g Game) Layout(outsideWidth, outsideHeight int) (width, height int) {
	w := g.Loop.Scene().Window()
	w.Room = scene.Vec{X: float64(outsideWidth), Y: float64(outsideHeight)}
	return max(1, int(w.Screen().X)), max(1, int(w.Screen().Y))
}
