package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt-engine/molt/cmd/sandbox/internal/panel"
	"github.com/molt-engine/molt/components/canvas"
)

// input carries what the player does to whichever game ticks next, so that nothing is lost in a swap.
type input struct {
	waiting []event
	down    map[control]event // as the games have been told
	cursor  [2]float64
	pads    []vmhost.GamepadState
	idle    int // ticks without a game
}

type device int

const (
	keyboard device = iota
	mouse
	finger
	wheel
	typing
)

// control is a key, a button or a touch.
type control struct {
	device device
	code   int
}

type event struct {
	control
	down, moved bool
	x, y        float64
}

func (e event) send(to *vmhost.GuestSession) {
	switch {
	case e.device == keyboard && e.down:
		to.PressKey(ebiten.Key(e.code))
	case e.device == keyboard:
		to.ReleaseKey(ebiten.Key(e.code))
	case e.device == mouse && e.down:
		to.PressMouseButton(ebiten.MouseButton(e.code))
	case e.device == mouse:
		to.ReleaseMouseButton(ebiten.MouseButton(e.code))
	case e.device == finger && e.moved:
		to.MoveTouch(ebiten.TouchID(e.code), e.x, e.y)
	case e.device == finger && e.down:
		to.PressTouch(ebiten.TouchID(e.code), e.x, e.y)
	case e.device == finger:
		to.ReleaseTouch(ebiten.TouchID(e.code))
	case e.device == wheel:
		to.ScrollWheel(e.x, e.y)
	default:
		to.TypeRune(rune(e.code))
	}
}

// collect reads one tick of the window's input. Positions are made device-independent.
func (in *input) collect(playing, hasKeys, hasMouse bool) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	for k := ebiten.Key(0); k <= ebiten.KeyMax; k++ {
		// These four stand for either of two real keys.
		if !panel.Reserves(k) && k != ebiten.KeyAlt && k != ebiten.KeyControl && k != ebiten.KeyShift && k != ebiten.KeyMeta {
			in.edges(control{keyboard, int(k)}, hasKeys && inpututil.IsKeyJustPressed(k), inpututil.IsKeyJustReleased(k), ebiten.IsKeyPressed(k))
		}
	}
	for b := ebiten.MouseButton0; b <= ebiten.MouseButtonMax; b++ {
		in.edges(control{mouse, int(b)}, hasMouse && inpututil.IsMouseButtonJustPressed(b), inpututil.IsMouseButtonJustReleased(b), ebiten.IsMouseButtonPressed(b))
	}
	for _, id := range ebiten.AppendTouchIDs(nil) {
		x, y := ebiten.TouchPosition(id)
		in.waiting = append(in.waiting, event{control{finger, int(id)}, true, inpututil.TouchPressDuration(id) > 1, float64(x) / scale, float64(y) / scale})
	}
	for _, id := range inpututil.AppendJustReleasedTouchIDs(nil) {
		in.waiting = append(in.waiting, event{control: control{finger, int(id)}})
	}
	for _, r := range ebiten.AppendInputChars(nil) {
		if hasKeys {
			in.waiting = append(in.waiting, event{control: control{typing, int(r)}})
		}
	}
	if x, y := ebiten.Wheel(); hasMouse && (x != 0 || y != 0) {
		in.waiting = append(in.waiting, event{control: control{device: wheel}, x: x, y: y})
	}
	x, y := ebiten.CursorPosition()
	in.cursor, in.pads = [2]float64{float64(x) / scale, float64(y) / scale}, readGamepads()

	// What is done while a game is stopped, rather than being swapped, is not replayed to it later.
	const longestSwap, mostWaiting = 120, 4096
	if in.idle++; playing {
		in.idle = 0
	}
	if in.idle > longestSwap || len(in.waiting) > mostWaiting {
		in.compact()
	}
}

// inject presses a key or a mouse button.
func (in *input) inject(index int, how string) {
	c := control{keyboard, index}
	if first, _ := canvas.Control("MouseLeft"); index >= first {
		c = control{mouse, index - first}
	}
	if c.device == keyboard || c.code <= int(ebiten.MouseButtonRight) {
		in.edges(c, how != "up", how == "up", how == "down")
	}
}

// edges records a press and a release in the order that leaves the control as it is now.
func (in *input) edges(c control, pressed, released, down bool) {
	_, wasDown := in.down[c]
	for _, e := range in.waiting {
		if e.control == c {
			wasDown = e.down
		}
	}
	if released && wasDown {
		in.waiting, released = append(in.waiting, event{control: c}), false
	}
	if pressed {
		in.waiting = append(in.waiting, event{control: c, down: true})
	}
	if pressed && !down {
		in.waiting = append(in.waiting, event{control: c})
	}
}

// compact keeps only the last event of each key, button and touch.
func (in *input) compact() {
	last := map[control]event{}
	for _, e := range in.waiting {
		last[e.control] = e
	}
	in.waiting = slices.DeleteFunc(in.waiting, func(e event) bool {
		keep := e.device < wheel && last[e.control] == e
		if keep {
			delete(last, e.control)
		}
		return !keep
	})
}

// deliver gives a game the input for the tick that it is about to get.
func (in *input) deliver(to *view) {
	if in.down == nil {
		in.down = map[control]event{}
	}
	for _, e := range in.waiting {
		if e.send(to.session); e.down {
			e.moved = false
			in.down[e.control] = e
		} else {
			delete(in.down, e.control)
		}
	}
	in.waiting = in.waiting[:0]
	in.sendPositions(to)
}

func (in *input) pressHeld(to *view) {
	for _, e := range in.down {
		e.send(to.session)
	}
	in.sendPositions(to)
}

// sendPositions spares the round trips that would tell a game nothing.
func (in *input) sendPositions(to *view) {
	if to.cursor != in.cursor {
		to.session.MoveCursor(in.cursor[0], in.cursor[1])
	}
	if to.pads || len(in.pads) > 0 {
		to.session.UpdateGamepads(in.pads)
	}
	to.cursor, to.pads = in.cursor, len(in.pads) > 0
}

func readGamepads() (pads []vmhost.GamepadState) {
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		pad := vmhost.GamepadState{ID: id, SDLID: ebiten.GamepadSDLID(id), Name: ebiten.GamepadName(id),
			StandardAxes: map[ebiten.StandardGamepadAxis]float64{}, StandardButtons: map[ebiten.StandardGamepadButton]vmhost.GamepadStandardButtonState{}}
		for axis := range ebiten.GamepadAxisCount(id) {
			pad.Axes = append(pad.Axes, ebiten.GamepadAxisValue(id, axis))
		}
		for button := range ebiten.GamepadButton(ebiten.GamepadButtonCount(id)) {
			pad.Buttons = append(pad.Buttons, ebiten.IsGamepadButtonPressed(id, button))
		}
		for axis := range ebiten.StandardGamepadAxisMax + 1 {
			if ebiten.IsStandardGamepadAxisAvailable(id, axis) {
				pad.StandardAxes[axis] = ebiten.StandardGamepadAxisValue(id, axis)
			}
		}
		for button := range ebiten.StandardGamepadButtonMax + 1 {
			if ebiten.IsStandardGamepadButtonAvailable(id, button) {
				pad.StandardButtons[button] = vmhost.GamepadStandardButtonState{
					Pressed: ebiten.IsStandardGamepadButtonPressed(id, button), Value: ebiten.StandardGamepadButtonValue(id, button)}
			}
		}
		pads = append(pads, pad)
	}
	return pads
}
