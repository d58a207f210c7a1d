package input

import (
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func force(s *scene.Scene, action string, f forcing) {
	scene.Local[declared](s).check(action)
	st := ecs.Resource[state](s.World)
	if st.Forced == nil {
		st.Forced = map[string]forcing{}
	}
	st.Forced[action] = f
}

// Press holds an action down from the next tick until [Release].
func Press(s *scene.Scene, action string) { force(s, action, forcing{}) }

// Tap holds an action down for the next tick.
func Tap(s *scene.Scene, action string) { force(s, action, forcing{Once: true}) }

// Release undoes [Press].
func Release(s *scene.Scene, action string) { delete(ecs.Resource[state](s.World).Forced, action) }
