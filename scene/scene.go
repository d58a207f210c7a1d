package scene

import (
	"math/rand/v2"
	"unsafe"

	"github.com/molt-engine/molt/ecs"
)

// Scene is a running game: its objects, its clock and its systems. It is not safe for concurrent use.
type Scene struct {
	World  *ecs.World
	engine unsafe.Pointer
}

// Spawn makes an object with the given components, which are taken as written.
func (s *Scene) Spawn(components ...any) ecs.Entity { return s.World.Spawn(components...) }

// Destroy marks e to go, with the descendants that it has by then, at [Scene.ProcessDeletes] or the end
// of the tick. Until then it is alive and doomed, and later queries pass over it. A second call does nothing.
func (s *Scene) Destroy(e ecs.Entity) { s.World.Doom(e) }

// Doomed reports whether e has been destroyed but has not gone yet.
func (s *Scene) Doomed(e ecs.Entity) bool { return s.World.Doomed(e) }

// ProcessDeletes removes the doomed objects now.
func (s *Scene) ProcessDeletes() { s.World.DestroyDoomed() }

// Rand returns the scene's random numbers, which follow from its seed and go on unchanged across reloads.
//
//go:noinline
func (s *Scene) Rand() *rand.Rand { return engineAt(s.engine).random }

// Surface returns what the Draw stage draws on, and nil outside that stage. Games use canvas.Screen.
//
//go:noinline
func (s *Scene) Surface() any { return engineAt(s.engine).surface }

// Frames returns how often this process has begun the Draw stage. It is not state: it starts again after a swap.
//
//go:noinline
func (s *Scene) Frames() int { return engineAt(s.engine).frames }

// Quit ends the game after this tick.
//
//go:noinline
func (s *Scene) Quit() { engineAt(s.engine).quit = true }

// Runner returns the outside of the scene.
//
//go:noinline
func (s *Scene) Runner() *Runner { return &Runner{s.engine} }
