// Package probe is how the sandbox asks plugins about a scene, without linking those that the game has left out.
package probe

import (
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Probe is a scene.Local. Plugins set the functions that they can answer.
type Probe struct {
	View     func(*scene.Scene) scene.Matrix                         // from the world to the screen
	Pick     func(s *scene.Scene, onScreen scene.Vec) ecs.Entity     // the topmost object that is drawn there
	OnScreen func(s *scene.Scene, e ecs.Entity) (scene.Matrix, bool) // in place of View, for an object of the HUD
	Outlines func(s *scene.Scene, within scene.Rect) [][]scene.Vec   // of colliders, in the world
}
