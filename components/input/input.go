// Package input names what a player can do, whichever key, button, stick or touch does it.
//
//   - In the game function: [Bind], [BindAxis].
//   - In systems: [Held], [Pressed], [Released], [Repeated], [Value], [Axis], [Vector], [Pointer].
//   - On an options screen: [Bindings], [Capture], [Rebind], and the resource [Rebinds] to save.
//   - In tests: [Press], [Release], [Tap].
package input

import (
	"fmt"
	"maps"

	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/scene"
)

// Plugin is used by [Bind].
func Plugin(app *scene.App) {
	app.Resource(Rebinds{}, state{})
	app.Add(scene.Input, read)
}

// declared is what the game function has said. It is not state, so an edit to it takes effect.
type declared struct {
	actions map[string][]string
	axes    map[string][2]string
	indices map[string]int // of controls, by name as it was given; -1 for what is none
}

type state struct {
	Actions map[string]action // those that are not at rest
	Forced  map[string]forcing
	Before  scene.Devices // in the last tick
	Fresh   string        // a control that has just gone down
	Moved   bool          // the pointer
}

type action struct {
	Value    float64
	Ticks    int // for which it has been held
	Released bool
}

type forcing struct{ Once bool }

// Bind declares an action, and the controls that do it unless the player chooses others. See [canvas.Controls] for their
// names, such as "Space", "Left", "MouseLeft", "PadA", "StickUp" and "TouchLeft". It panics at one that it does not know.
func Bind(app *scene.App, action string, controls ...string) {
	app.Use(Plugin)
	d := scene.Local[declared](app)
	if d.actions == nil {
		d.actions, d.axes, d.indices = map[string][]string{}, map[string][2]string{}, map[string]int{}
	}
	names, err := canonical(controls)
	if err != nil {
		panic(fmt.Sprintf("input: cannot bind %q: %v", action, err))
	}
	d.actions[action] = names
}

func canonical(controls []string) (names []string, _ error) {
	for _, c := range controls {
		i, err := canvas.Control(c)
		if err != nil {
			return nil, err
		}
		names = append(names, canvas.Controls()[i])
	}
	return names, nil
}

// BindAxis declares an axis, which one action that has been bound takes towards -1 and another towards 1.
func BindAxis(app *scene.App, axis, negative, positive string) {
	d := scene.Local[declared](app)
	d.check(negative)
	d.check(positive)
	d.axes[axis] = [2]string{negative, positive}
}

func (d *declared) check(action string) {
	if _, bound := d.actions[action]; !bound {
		panic(fmt.Sprintf("input: there is no action %q%s; declare it with input.Bind(app, %[1]q, ...)", action, fault.Suggest(action, maps.Keys(d.actions))))
	}
}

func (d *declared) amount(devices *scene.Devices, control string) float64 {
	i, known := d.indices[control]
	if !known {
		var err error
		if i, err = canvas.Control(control); err != nil { // in a save of another version
			i = -1
		}
		d.indices[control] = i
	}
	if i < 0 {
		return 0
	}
	return float64(devices.Controls[i]) / 255
}

// threshold is how far a stick or trigger must go to count as held.
const threshold = 0.4

func read(s *scene.Scene) {
	d, st, devices := scene.Local[declared](s), ecs.Resource[state](s.World), s.Devices()
	if st.Actions == nil {
		st.Actions = map[string]action{}
	}
	for name := range d.actions {
		var now action
		for _, control := range Bindings(s, name) {
			now.Value = max(now.Value, d.amount(devices, control))
		}
		if f, forced := st.Forced[name]; forced {
			if now.Value = 1; f.Once {
				delete(st.Forced, name)
			}
		}
		if before := st.Actions[name]; now.Value >= threshold {
			now.Ticks = before.Ticks + 1
		} else {
			now.Released = before.Ticks > 0
		}
		if st.Actions[name] = now; now == (action{}) {
			delete(st.Actions, name)
		}
	}
	st.Fresh, st.Moved = "", devices.Pointer != st.Before.Pointer
	for i, name := range canvas.Controls() {
		if st.Fresh == "" && devices.Controls[i] >= 255*threshold && st.Before.Controls[i] < 255*threshold {
			st.Fresh = name
		}
	}
	st.Before = *devices
}

func lookUp(s *scene.Scene, name string) action {
	scene.Local[declared](s).check(name)
	return ecs.Resource[state](s.World).Actions[name]
}

// Held reports whether an action is down. Like all that take an action, it panics if that has not been bound.
func Held(s *scene.Scene, action string) bool { return lookUp(s, action).Ticks > 0 }

// Pressed reports whether an action went down in this tick.
func Pressed(s *scene.Scene, action string) bool { return lookUp(s, action).Ticks == 1 }

// Released reports whether an action went up in this tick.
func Released(s *scene.Scene, action string) bool { return lookUp(s, action).Released }

// HeldFor returns the number of ticks for which an action has been down, this one included.
func HeldFor(s *scene.Scene, action string) int { return lookUp(s, action).Ticks }

// Repeated is like [Pressed], and is true again and again while the action is held, as a key in a text is.
func Repeated(s *scene.Scene, action string) bool {
	ticks, delay := HeldFor(s, action), s.TickRate()/3
	return ticks == 1 || ticks > delay && (ticks-delay)%max(1, s.TickRate()/12) == 0
}

// Value returns how far an action is pressed, from 0 to 1.
func Value(s *scene.Scene, action string) float64 { return lookUp(s, action).Value }

// Axis returns the position of an axis, from -1 to 1. It panics if that has not been bound.
func Axis(s *scene.Scene, axis string) float64 {
	actions, bound := scene.Local[declared](s).axes[axis]
	if !bound {
		panic(fmt.Sprintf("input: there is no axis %q; declare it with input.BindAxis(app, %[1]q, ...)", axis))
	}
	return Value(s, actions[1]) - Value(s, actions[0])
}

// Vector returns the position of two axes, at a length of at most 1.
func Vector(s *scene.Scene, x, y string) scene.Vec {
	v := scene.Vec{X: Axis(s, x), Y: Axis(s, y)}
	return v.Scale(1 / max(1, v.Len()))
}

// Pointer returns where the mouse or the first finger is on the screen, and whether that has changed in this tick.
func Pointer(s *scene.Scene) (at scene.Vec, moved bool) {
	return s.Devices().Pointer, ecs.Resource[state](s.World).Moved
}
