package canvas

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/scene"
)

// Where each group of controls starts in scene.Devices. The keys come first.
const (
	firstMouse = 128
	firstWheel = firstMouse + 3
	firstTouch = firstWheel + 2
	firstPad   = firstTouch + 3
	firstStick = firstPad + 17
)

const otherControls = `MouseLeft MouseMiddle MouseRight WheelUp WheelDown Touch TouchLeft TouchRight
	PadA PadB PadX PadY PadL1 PadR1 PadL2 PadR2 PadBack PadStart PadL3 PadR3 PadUp PadDown PadLeft PadRight PadHome
	StickLeft StickRight StickUp StickDown RightStickLeft RightStickRight RightStickUp RightStickDown`

// Controls returns the name of each control in scene.Devices, or "" where there is none. Keys have Ebitengine's names.
var Controls = sync.OnceValue(func() []string {
	names := make([]string, firstMouse)
	for k := range ebiten.KeyMax + 1 {
		names[k] = k.String()
	}
	return append(names, strings.Fields(otherControls)...)
})

// Control returns the place in scene.Devices of a control, named in any letter case.
func Control(name string) (int, error) {
	var key ebiten.Key
	if key.UnmarshalText([]byte(name)) == nil {
		return int(key), nil
	} else if i := slices.IndexFunc(Controls(), func(c string) bool { return strings.EqualFold(c, name) }); i >= firstMouse {
		return i, nil
	}
	return 0, fmt.Errorf("there is no key or button %q%s", name, fault.Suggest(name, slices.Values(Controls())))
}

// ReadDevices returns what Ebitengine knows of the player, given the width of the screen. All gamepads count as one.
func ReadDevices(width float64) (d scene.Devices) {
	press := func(control int, amount float64) {
		d.Controls[control] = max(d.Controls[control], uint8(255*min(max(amount, 0), 1)))
	}
	for k := range ebiten.KeyMax + 1 {
		if ebiten.IsKeyPressed(k) || inpututil.IsKeyJustPressed(k) { // which may be up again already
			press(int(k), 1)
		}
	}
	for b := range ebiten.MouseButtonRight + 1 {
		if ebiten.IsMouseButtonPressed(b) || inpututil.IsMouseButtonJustPressed(b) {
			press(firstMouse+int(b), 1)
		}
	}
	if _, y := ebiten.Wheel(); y > 0 {
		press(firstWheel, 1)
	} else if y < 0 {
		press(firstWheel+1, 1)
	}
	d.Pointer.X, d.Pointer.Y = ebiten.CursorPositionF()
	for _, id := range slices.Backward(ebiten.AppendTouchIDs(nil)) {
		d.Pointer.X, d.Pointer.Y = ebiten.TouchPositionF(id)
		if press(firstTouch, 1); d.Pointer.X < width/2 {
			press(firstTouch+1, 1)
		} else {
			press(firstTouch+2, 1)
		}
	}
	for _, id := range ebiten.AppendGamepadIDs(make([]ebiten.GamepadID, 0, 4)) {
		for b := range ebiten.StandardGamepadButtonMax + 1 {
			press(firstPad+int(b), ebiten.StandardGamepadButtonValue(id, b))
		}
		for axis := range ebiten.StandardGamepadAxisMax + 1 {
			const deadZone = 0.2
			tilt := ebiten.StandardGamepadAxisValue(id, axis)
			press(firstStick+2*int(axis), (-tilt-deadZone)/(1-deadZone))
			press(firstStick+2*int(axis)+1, (tilt-deadZone)/(1-deadZone))
		}
	}
	return d
}
