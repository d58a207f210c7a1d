package save_test

import (
	"fmt"
	"log"
	"os"

	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
)

func Example() {
	folder, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	s := scene.NewRunner(scene.Options{Saves: folder}).Scene()
	hero := s.Spawn(scene.Transform{X: 40})

	save.Scene(s, "Before the boss", nil)
	s.World.Destroy(hero)
	fmt.Println(save.Slots(s))
	fmt.Println(save.Load(s, "before the boss"), s.WorldTransform(hero).X)
	// Output:
	// [before the boss] <nil>
	// <nil> 40
}
