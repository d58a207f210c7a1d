package scene

import "github.com/molt-engine/molt/ecs"

// Devices is the resource with what the player is doing in this tick. Whatever owns the
// main loop fills it in, and the sandbox records it. Games read it through package input.
type Devices struct {
	Controls [192]uint8 // how far each is pressed, from 0 to 255; canvas.Controls names them
	Pointer  Vec        // of the mouse or the first finger, in the pixels that Draw systems draw
}

// Devices returns the resource.
//
//go:noinline
func (s *Scene) Devices() *Devices { return ecs.Resource[Devices](s.World) }
