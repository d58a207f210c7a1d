package window

import (
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"

	"github.com/molt-engine/molt/reload/host"
)

// view is one game process. The window's lock guards its fields.
type view struct {
	window             *Window
	session            *vmhost.GuestSession
	sounds             sounds
	ahead              bool          // it has had a tick out of turn
	behind, catchingUp bool          // as of the first tick of this frame, which has been
	shown              chan struct{} // closed at its next composite, if not nil
	pads               bool          // whether it was last told of any gamepad
	cursor             [2]float64
	rendering          bool                                  // vmhost allows no composite meanwhile
	textInput          atomic.Pointer[vmhost.GuestTextInput] // the newest that the game has started
}

// Attach implements host.Display.
func (w *Window) Attach(conn net.Conn) (host.View, error) {
	v := &view{window: w}
	var err error
	v.session, err = vmhost.NewGuestSession(conn, &vmhost.NewGuestSessionOptions{
		OnAudioStream: v.sounds.add,
		OnTextInput:   v.textInput.Store,
		OnGamepadVibration: func(e vmhost.GamepadVibration) {
			ebiten.VibrateGamepad(e.GamepadID, &ebiten.VibrateGamepadOptions{Duration: e.Duration, StrongMagnitude: e.StrongMagnitude, WeakMagnitude: e.WeakMagnitude})
		},
	})
	return v, err
}

// fit gives the game the window's present screen.
func (v *view) fit() { _ = v.session.SetOutsideScreen(v.window.picture) } // which fails only for nil

func (v *view) Tick() {
	v.window.mu.Lock()
	defer v.window.mu.Unlock()
	v.fit()
	v.session.AdvanceTicks(1)
	v.ahead = true
	go v.session.WaitTicks() // which serves the game if it reads pixels
}

func (v *view) Render() bool {
	v.setRendering(true)
	defer v.setRendering(false)
	v.session.AdvanceFrame()
	return v.session.WaitFrame()
}

func (v *view) setRendering(on bool) {
	v.window.mu.Lock()
	defer v.window.mu.Unlock()
	v.rendering = on
}

func (v *view) Press() {
	v.window.mu.Lock()
	defer v.window.mu.Unlock()
	v.window.input.pressHeld(v)
}

func (v *view) Show() {
	shown := make(chan struct{})
	v.window.mu.Lock()
	v.window.live, v.shown = v, shown
	v.window.mu.Unlock()
	select {
	case <-shown:
	case <-v.window.closed:
	case <-time.After(time.Second): // a window that is hidden may get no frames
	}
}

func (v *view) Hold() {
	v.window.mu.Lock()
	if v.window.live == v {
		v.window.live = nil
	}
	v.window.mu.Unlock()
	v.session.WaitTicks()
}

func (v *view) Close() {
	v.window.mu.Lock()
	defer v.window.mu.Unlock()
	if v.window.live == v {
		v.window.live = nil
	}
	v.window.closing = append(v.window.closing, v)
}

// release frees a game's images, which can only be done within a frame.
func (v *view) release() {
	v.sounds.stop()
	if err := v.session.Err(); err != nil && strings.HasPrefix(err.Error(), "vmhost: ") { // and not just the end of the connection
		v.window.host.Warn("the window could not draw what the game asked for: " + err.Error())
	}
	_ = v.session.Close() // its process has ended
}

// advance is one tick of the window. A game that is behind gets no more, and its input waits.
func (v *view) advance() {
	const mostPending = 2
	if !v.catchingUp { // a slow window has several ticks in a frame, which do not put the game behind
		v.behind = v.session.PendingTicks() >= mostPending
	}
	if v.catchingUp = !v.behind; v.ahead {
		v.ahead = false
	} else if !v.behind && v.session.PendingTicks() < 4*mostPending {
		v.fit()
		v.window.input.deliver(v)
		v.session.AdvanceTicks(1)
		v.session.AdvanceFrame() // which is drawn while the last one is being shown
	}
	ebiten.SetTPS(v.session.RequestedTPS())
	ebiten.SetCursorShape(v.session.CursorShape())
	if err := v.sounds.play(&v.window.output, v.session.AudioSampleRate()); err != nil {
		v.window.host.Warn(err.Error())
	}
}

// composite takes the frame that is ready, and reports whether there was one.
func (v *view) composite() (newFrame bool) {
	v.fit()
	v.catchingUp = false
	if newFrame = !v.rendering && v.session.CompositeFrame(); newFrame && ebiten.ActualFPS() > 1.2*float64(ebiten.TPS()) {
		v.session.AdvanceFrame() // a fast screen has frames between ticks
	}
	if v.shown != nil {
		close(v.shown)
		v.shown = nil
	}
	return newFrame
}
