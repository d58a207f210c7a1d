// Package window is the sandbox's window, in which one game process after another is shown.
// It is the only importer of Ebitengine's vmhost, which is experimental.
package window

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/reload/host"
	"github.com/molt-engine/molt/scene"
)

// Window is a host.Display and an ebiten.Game.
type Window struct {
	Overlay *Overlay

	host    *host.Host
	started chan struct{} // closed at the first tick
	ended   chan struct{} // closed when the host has stopped
	closed  chan struct{} // closed when there will be no more frames
	changed chan struct{}
	native  canvas.Window
	speaker speaker
	nothing *ebiten.Image

	mu      sync.Mutex
	state   scene.Window
	asked   bool          // whether a game has set state
	screen  *ebiten.Image // the last frame of a game, in physical pixels
	live    *view
	closing []*view
	input   input
}

// New returns a window that is not open yet.
func New() *Window {
	return &Window{Overlay: new(Overlay), state: scene.DefaultWindow(),
		started: make(chan struct{}), ended: make(chan struct{}), closed: make(chan struct{}), changed: make(chan struct{}, 1)}
}

// Run opens the window and runs the host in it, until either ends. Call it on the main goroutine.
func (w *Window) Run(ctx context.Context, h *host.Host) error {
	ctx, stop := context.WithCancel(ctx)
	var hostErr error
	go func() {
		defer close(w.ended)
		select {
		case <-w.started:
			hostErr = h.Run(ctx, w)
		case <-ctx.Done():
		}
	}()
	w.host, w.nothing = h, ebiten.NewImage(1, 1)
	ebiten.SetScreenClearedEveryFrame(false)
	w.native.Apply(w.state)
	err := ebiten.RunGame(w)
	close(w.closed)
	stop()
	<-w.ended
	if err != nil && w.screen == nil {
		return fmt.Errorf("no window can be opened here; use -headless to run the game without one (%w)", err)
	} else if err != nil {
		return err
	}
	return hostErr
}

// Layout makes the screen as large as the window really is, so that the overlay is sharp.
func (w *Window) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	return max(1, int(float64(width)*scale)), max(1, int(float64(height)*scale))
}

// Update passes the input on, and asks the game for one tick. It never waits for the game.
func (w *Window) Update() error {
	select {
	case <-w.ended:
		return ebiten.Termination
	default:
	}
	if inpututil.IsKeyJustPressed(restartKey) {
		w.host.Restart()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.state
	w.native.Sync(&w.state)
	if w.asked && w.state != before {
		w.noteChange()
	}
	for _, v := range w.closing {
		v.release()
	}
	w.closing = nil
	w.input.collect(w.live != nil)
	if w.live != nil {
		w.live.advance()
	}
	return nil
}

const restartKey = ebiten.KeyF5

// Draw puts the game's newest frame straight on the screen, which keeps the last one until then.
func (w *Window) Draw(screen *ebiten.Image) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.screen == nil {
		close(w.started)
	}
	if w.screen = screen; w.live != nil {
		w.live.composite()
	}
	if w.Overlay.update(screen.Bounds().Size()) {
		screen.DrawImage(w.nothing, nil) // Ebitengine presents only a screen that has been drawn on
	}
}

// DrawFinalScreen adds the overlay on the way to the window, so it never mixes with the game's frame.
func (w *Window) DrawFinalScreen(final ebiten.FinalScreen, screen *ebiten.Image, place ebiten.GeoM) {
	final.DrawImage(screen, &ebiten.DrawImageOptions{GeoM: place, Blend: ebiten.BlendCopy})
	w.Overlay.draw(final)
}

// Endpoint implements host.Display.
func (w *Window) Endpoint(l net.Listener) (string, error) {
	return vmhost.EndpointURLFromAddr(l.Addr())
}

// Window implements host.Display.
func (w *Window) Window() scene.Window {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.asked {
		return scene.Window{}
	}
	return w.state
}

// Change implements host.Display.
func (w *Window) Change(before, after scene.Window) {
	w.mu.Lock()
	defer w.mu.Unlock()
	old := w.state
	if w.state.Merge(before, after); !w.asked || old.Width != w.state.Width || old.Height != w.state.Height || old.Fullscreen != w.state.Fullscreen {
		w.state.Focused = old.Focused
		w.noteChange() // in case the game has just been told of the player's change, which this overrides
	}
	w.asked = true
}

func (w *Window) noteChange() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// Changed implements host.Display.
func (w *Window) Changed() <-chan struct{} { return w.changed }
