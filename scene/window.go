package scene

import "github.com/molt-engine/molt/ecs"

// Window is the resource that stands for the game's window, alike in the sandbox and shipped.
// What a game writes takes effect after the tick, and what the player does shows before the next.
type Window struct {
	Title         string
	Width, Height int // in device-independent pixels
	Fullscreen    bool
	Cursor        Cursor
	Focused       bool // read only

	// The size of the image that Draw systems get, which is scaled to fit. Zero makes it the window's.
	ScreenWidth, ScreenHeight int

	Room Vec // read only: the size that the game has on the player's screen, which in fullscreen is not the window's
}

// Cursor is what the mouse pointer does over the window.
type Cursor int

// The cursor modes.
const (
	CursorVisible Cursor = iota
	CursorHidden
	CursorCaptured // hidden, and held in the window
)

// DefaultWindow returns the window of a game that does not ask for another.
func DefaultWindow() Window {
	return Window{Title: "molt", Width: 960, Height: 540, ScreenWidth: 960, ScreenHeight: 540, Focused: true}
}

// Window returns the window resource.
//
//go:noinline
func (s *Scene) Window() *Window { return ecs.Resource[Window](s.World) }

// Merge makes in w the changes that lead from before to after, so that the game's and the player's both stay.
//
//go:noinline
func (w *Window) Merge(before, after Window) {
	follow(&w.Title, before.Title, after.Title)
	follow(&w.Width, before.Width, after.Width)
	follow(&w.Height, before.Height, after.Height)
	follow(&w.Fullscreen, before.Fullscreen, after.Fullscreen)
	follow(&w.Cursor, before.Cursor, after.Cursor)
	follow(&w.Focused, before.Focused, after.Focused)
}

func follow[T comparable](field *T, before, after T) {
	if before != after {
		*field = after
	}
}

// Screen returns the size of the image that Draw systems get.
func (w *Window) Screen() Vec {
	if w.ScreenWidth > 0 && w.ScreenHeight > 0 {
		return Vec{float64(w.ScreenWidth), float64(w.ScreenHeight)}
	} else if w.Room.X > 0 {
		return w.Room
	}
	return Vec{float64(w.Width), float64(w.Height)}
}
