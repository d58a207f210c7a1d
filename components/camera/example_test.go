package camera_test

import (
	"fmt"

	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/scene"
)

func ExampleFollow() {
	s := scene.NewRunner(scene.Options{}, camera.Plugin).Scene()
	hero := s.Spawn(scene.Transform{X: 1000, Y: 50})
	s.Spawn(camera.Follow{Target: hero}, camera.Lens{Zoom: scene.Times(2)})

	s.Step(1)
	fmt.Println(camera.ToScreen(s, scene.Vec{X: 1010, Y: 50}))
	// Output: {500 270}
}
