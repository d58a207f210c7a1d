package particles_test

import (
	"fmt"
	"time"

	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func ExampleEmitter() {
	s := scene.NewRunner(scene.Options{}, particles.Plugin).Scene()
	sparks := s.Spawn(scene.Transform{X: 100}, particles.Emitter{Burst: 20, Speed: 80, Life: time.Second, Destroy: true})

	s.Step(1)
	fmt.Println(ecs.Get[particles.Emitter](s.World, sparks).Count())
	s.Step(70)
	fmt.Println(s.World.Alive(sparks))
	// Output:
	// 20
	// false
}
