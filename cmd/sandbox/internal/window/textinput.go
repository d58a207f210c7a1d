package window

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost/vmhostutil"
)

// inputMethod lends the system's to a game that uses Ebitengine's package textinput.
type inputMethod struct {
	forwarder vmhostutil.ComposerForwarder
	lentTo    *view
}

// update is one tick of the window, given the game that is live, or nil, and whether a panel has the keys.
func (m *inputMethod) update(to *view, inPanel bool) {
	if inPanel || to != nil && to != m.lentTo {
		m.forwarder.Reset()
		m.lentTo = to
	}
	if m.forwarder.Update(); to == nil || inPanel {
		return
	}
	if session := to.textInput.Load(); session != nil && !session.IsClosed() {
		caret, scale := session.CaretBounds(), ebiten.Monitor().DeviceScaleFactor()
		scaled := func(p image.Point) image.Point { return image.Pt(int(float64(p.X)*scale), int(float64(p.Y)*scale)) }
		m.forwarder.Forward(session, image.Rectangle{scaled(caret.Min), scaled(caret.Max)})
	}
}
