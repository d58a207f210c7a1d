// Package window is the sandbox's window, in which one game process after another is shown.
// It is the only importer of Ebitengine's vmhost, which is experimental.
package window

import (
	"context"
	"fmt"
	"image"
	"net"
	"sync"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"

	"github.com/molt-engine/molt/cmd/sandbox/internal/panel"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/reload/host"
	"github.com/molt-engine/molt/scene"
)

// Window is a host.Display and an ebiten.Game.
type Window struct {
	Panels *panel.Panels

	host    *host.Host
	started chan struct{} // closed at the first tick
	ended   chan struct{} // closed when the host has stopped
	closed  chan struct{} // closed when there will be no more frames
	changed chan struct{}
	native  canvas.Window
	output  output
	nothing *ebiten.Image

	imageBytes atomic.Int64

	mu          sync.Mutex
	state       scene.Window
	asked       bool          // whether a game has set state
	size, area  image.Point   // of the window and of the game's part of it, in physical pixels
	picture     *ebiten.Image // the last frame of a game
	aside       bool          // that is not the screen itself
	shots       []shot
	live        *view
	closing     []*view
	input       input
	inputMethod inputMethod
}

// New returns a window that is not open yet.
func New(dir string) *Window {
	return &Window{Panels: panel.New(dir), state: scene.DefaultWindow(),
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
	w.Panels.Connect(h.Do)
	ebiten.SetScreenClearedEveryFrame(false)
	w.native.Apply(w.state)
	err := ebiten.RunGame(w)
	close(w.closed)
	stop()
	<-w.ended
	if err != nil && w.picture == nil {
		return fmt.Errorf("no window can be opened here; use -headless to run the game without one (%w)", err)
	} else if err != nil {
		return err
	}
	return hostErr
}

// Layout makes the screen as large as the window really is, so that the panels are sharp.
func (w *Window) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	w.size = image.Pt(max(1, int(float64(width)*scale)), max(1, int(float64(height)*scale)))
	return w.size.X, w.size.Y
}

// Update passes the input on, and asks the game for one tick. It never waits for the game.
func (w *Window) Update() error {
	select {
	case <-w.ended:
		return ebiten.Termination
	default:
	}
	typing, hasMouse := w.Panels.Typing(), false
	w.area, hasMouse = w.Panels.Update(w.size)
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
	w.input.collect(w.live != nil, !typing, hasMouse)
	w.inputMethod.update(w.live, typing)
	if err := w.output.mix(); err != nil {
		w.host.Warn(err.Error())
	}
	if w.live != nil {
		w.live.advance()
	}
	return nil
}

// Draw puts the game's newest frame straight on the screen, which keeps the last one until then.
func (w *Window) Draw(screen *ebiten.Image) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.picture == nil {
		close(w.started)
	}
	var info ebiten.DebugInfo
	ebiten.ReadDebugInfo(&info)
	w.imageBytes.Store(info.TotalGPUImageMemoryUsageInBytes)
	w.choosePicture(screen)
	newFrame := w.live != nil && w.live.composite()
	if w.takeShots(newFrame); w.Panels.Paint() || newFrame && w.aside {
		screen.DrawImage(w.nothing, nil) // Ebitengine presents only a screen that has been drawn on
	}
}

// choosePicture gives the game an image of its own while a panel takes part of the window.
func (w *Window) choosePicture(screen *ebiten.Image) {
	old, wasAside := w.picture, w.aside
	if w.aside = w.area.X > 0 && w.area.X < screen.Bounds().Dx(); !w.aside {
		w.picture = screen
	} else if !wasAside || old.Bounds().Size() != w.area {
		w.picture = ebiten.NewImage(w.area.X, w.area.Y)
	}
	if old == w.picture || !wasAside && !w.aside {
		return
	}
	if !wasAside {
		old = screen
	} else {
		defer old.Deallocate()
	}
	// A game that has stopped draws no more, so its last frame comes along.
	from, to := old.Bounds().Size(), w.picture.Bounds().Size()
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	scale := min(float64(to.X)/float64(from.X), float64(to.Y)/float64(from.Y))
	options.GeoM.Translate(-float64(from.X)/2, -float64(from.Y)/2)
	options.GeoM.Scale(scale, scale)
	options.GeoM.Translate(float64(to.X)/2, float64(to.Y)/2)
	w.picture.Clear()
	w.picture.DrawImage(old, &options)
}

// DrawFinalScreen adds the panels on the way to the window, so they never mix with the game's frame.
func (w *Window) DrawFinalScreen(final ebiten.FinalScreen, screen *ebiten.Image, place ebiten.GeoM) {
	if w.aside {
		screen = w.picture
	}
	final.DrawImage(screen, &ebiten.DrawImageOptions{GeoM: place, Blend: ebiten.BlendCopy})
	w.Panels.Draw(final)
}

// Play implements host.Display.
func (w *Window) Play(voices []mixer.Voice) {
	if w.output.mixer.Play(voices); len(voices) > 0 {
		w.output.wanted.Store(true)
	}
}

// Inject implements host.Display, for games that ask Ebitengine itself.
func (w *Window) Inject(control int, how string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.input.inject(control, how)
}

// ImageBytes implements host.Display.
func (w *Window) ImageBytes() int64 { return w.imageBytes.Load() }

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
