package ui_test

import (
	"fmt"

	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func ExampleButton() {
	s := scene.NewRunner(scene.Options{}, ui.Plugin).Scene()
	menu := s.Spawn(ui.Anchor{At: scene.Vec{X: 0.5, Y: 0.5}}, ui.Stack{Gap: 8})
	for _, name := range []string{"Play", "Quit"} {
		s.SetParent(s.Spawn(scene.Name(name), ui.Button{Text: name}), menu)
	}
	s.Step(1)

	for _, action := range []string{ui.Down, ui.Accept} {
		input.Tap(s, action)
		s.Step(2)
	}
	fmt.Println(ecs.Events[ui.Clicked](s.World)[0].Name)
	// Output: Quit
}
