//go:build !moltsandbox

package molt

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/scene"
)

// shipped runs a scene in a window of its own.
type shipped struct {
	*scene.Runner
	window  canvas.Window
	started bool
	err     error
}

func run(game func(*scene.App), o scene.Options) error {
	loop := &shipped{Runner: scene.NewRunner(o, game)}
	defer loop.StopGoroutines()
	loop.window.Apply(*loop.Scene().Window())
	if err := ebiten.RunGame(canvas.Game{Loop: loop}); err != nil {
		return err
	}
	return loop.err
}

func (l *shipped) Update(devices scene.Devices) {
	if !l.started { // within the loop, as in the sandbox, so that Load systems can read pixels
		if l.started, l.err = true, l.Start(0); l.err != nil {
			return
		}
	}
	l.window.Sync(l.Scene().Window())
	*l.Scene().Devices() = devices
	l.Scene().Step(1)
}

func (l *shipped) Done() bool { return l.err != nil || l.Runner.Done() }
