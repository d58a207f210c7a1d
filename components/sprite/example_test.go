package sprite_test

import (
	"fmt"
	"time"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func ExampleAnimation() {
	s := scene.NewRunner(scene.Options{}, sprite.Plugin).Scene()
	hero := s.Spawn(
		sprite.Sprite{Image: assets.Path("assets/hero.png"), Cell: scene.Vec{X: 16, Y: 16}},
		sprite.Animation{Clip: "run", Clips: map[string]sprite.Clip{"run": {Frames: []int{4, 5, 6}, Each: time.Second / 10}}})

	s.Step(10)
	fmt.Println(ecs.Get[sprite.Sprite](s.World, hero).Frame)
	// Output: 5
}
