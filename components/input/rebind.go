package input

import (
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Rebinds is the resource with the player's own choice of controls, by action. Save it with the game's settings.
type Rebinds map[string][]string

// Bindings returns the controls that do an action. Do not change the slice.
func Bindings(s *scene.Scene, action string) []string {
	if chosen, ok := (*ecs.Resource[Rebinds](s.World))[action]; ok {
		return chosen
	}
	d := scene.Local[declared](s)
	d.check(action)
	return d.actions[action]
}

// Rebind makes other controls do an action. With none, it goes back to those of [Bind]. After an error nothing has changed.
func Rebind(s *scene.Scene, action string, controls ...string) error {
	scene.Local[declared](s).check(action)
	names, err := canonical(controls)
	if rebinds := ecs.Resource[Rebinds](s.World); err == nil && names == nil {
		delete(*rebinds, action)
	} else if err == nil {
		if *rebinds == nil {
			*rebinds = Rebinds{}
		}
		(*rebinds)[action] = slices.Compact(names)
	}
	return err
}

// Capture returns a control that went down in this tick, for "press a key".
func Capture(s *scene.Scene) (control string, ok bool) {
	control = ecs.Resource[state](s.World).Fresh
	return control, control != ""
}
