package host

import (
	"context"
	"errors"
	"net"

	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/scene"
)

// Display is the window in which one game process after another is shown. Any goroutine may call its methods.
type Display interface {
	// Endpoint returns what a game must be given to connect to l.
	Endpoint(l net.Listener) (string, error)
	// Attach takes a game's connection. The game gets no ticks until it is asked for.
	Attach(net.Conn) (View, error)

	// Window returns the state of the window, which is zero until a game has asked for one.
	Window() scene.Window
	// Change makes the changes that lead from before to after.
	Change(before, after scene.Window)
	// Changed delivers when the window's size, fullscreen or focus has changed.
	Changed() <-chan struct{}

	// Play says what sounds are playing.
	Play([]mixer.Voice)
	// Inject presses a control of scene.Devices as the player would; how is down, up or tap.
	Inject(control int, how string)
	// ImageBytes returns how much of the graphics card's memory holds images.
	ImageBytes() int64
	// Screenshot writes the game's picture as a PNG.
	Screenshot(ctx context.Context, path string) error
}

// View is one process in a Display. Its methods that wait return when the process ends.
type View interface {
	// Tick asks for one tick without new input, and does not wait.
	Tick()
	// Render waits for the ticks asked for, and then for a frame. It reports whether that came.
	Render() bool
	// Press tells the game which keys and buttons are down, as the game before it last heard.
	Press()
	// Show gives the game the input and its ticks from now on. It returns when the frame of Render is on screen.
	Show()
	// Hold undoes Show, and waits for the ticks under way. Input waits for whichever game is shown next.
	Hold()
	Close()
}

// headless is no window. The game ticks by itself.
type headless struct{}

func (headless) Endpoint(net.Listener) (string, error) { return "", nil }
func (headless) Attach(net.Conn) (View, error)         { return headless{}, nil }
func (headless) Window() scene.Window                  { return scene.Window{} }
func (headless) Change(_, _ scene.Window)              {}
func (headless) Changed() <-chan struct{}              { return nil }
func (headless) Tick()                                 {}
func (headless) Render() bool                          { return true }
func (headless) Press()                                {}
func (headless) Show()                                 {}
func (headless) Hold()                                 {}
func (headless) Close()                                {}
func (headless) Play([]mixer.Voice)                    {}
func (headless) ImageBytes() int64                     { return 0 }
func (headless) Inject(int, string)                    {}

func (headless) Screenshot(context.Context, string) error {
	return errors.New("a game that runs with -headless has no picture")
}
