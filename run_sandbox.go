//go:build moltsandbox

package molt

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/reload/guest"
	"github.com/molt-engine/molt/scene"
)

func run(game func(*scene.App), o scene.Options) error {
	g, err := guest.Connect(game, o)
	if err != nil {
		return err
	}
	if g.Endpoint() == "" {
		g.RunHeadless()
	}
	return ebiten.RunGameWithOptions(canvas.Game{Loop: g}, &ebiten.RunGameOptions{VMGuestEndpoint: g.Endpoint()})
}
