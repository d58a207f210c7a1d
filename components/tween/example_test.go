package tween_test

import (
	"fmt"
	"time"

	"github.com/molt-engine/molt/components/tween"
	"github.com/molt-engine/molt/scene"
)

func ExampleStart() {
	s := scene.NewRunner(scene.Options{}, tween.Plugin).Scene()
	door := s.Spawn(scene.Transform{})

	tween.Start(s, door, tween.Tween{Field: "Transform.y", To: -64, Over: time.Second})
	s.Step(30)
	fmt.Printf("%.0f\n", s.WorldTransform(door).Y)
	// Output: -32
}
