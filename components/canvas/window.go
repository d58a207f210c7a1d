package canvas

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/scene"
)

// Window keeps this process's real window and a scene.Window alike. The zero value is ready.
type Window struct {
	asked scene.Window // what the game last saw
	real  scene.Window // what Ebitengine last said
}

var cursorModes = map[scene.Cursor]ebiten.CursorModeType{
	scene.CursorVisible: ebiten.CursorModeVisible, scene.CursorHidden: ebiten.CursorModeHidden, scene.CursorCaptured: ebiten.CursorModeCaptured,
}

// Apply gives the real window what the game has changed in w.
func (n *Window) Apply(w scene.Window) {
	if n.asked == (scene.Window{}) {
		ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	}
	if w.Title != n.asked.Title {
		ebiten.SetWindowTitle(w.Title)
	}
	if (w.Width != n.asked.Width || w.Height != n.asked.Height) && w.Width > 0 && w.Height > 0 {
		ebiten.SetWindowSize(w.Width, w.Height)
	}
	if w.Fullscreen != n.asked.Fullscreen {
		ebiten.SetFullscreen(w.Fullscreen)
	}
	if w.Cursor != n.asked.Cursor {
		ebiten.SetCursorMode(cursorModes[w.Cursor])
	}
	n.asked = w
}

// Sync is Apply, and then writes to w what the player has changed. Call it once a tick.
func (n *Window) Sync(w *scene.Window) {
	n.Apply(*w)
	now := scene.Window{Fullscreen: ebiten.IsFullscreen()}
	now.Width, now.Height = ebiten.WindowSize()
	w.Merge(n.real, now)
	w.Focused = ebiten.IsFocused()
	n.real, n.asked = now, *w
}
