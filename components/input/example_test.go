package input_test

import (
	"fmt"

	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/scene"
)

func Example() {
	s := scene.NewRunner(scene.Options{}, func(app *scene.App) {
		input.Bind(app, "jump", "Space", "PadA")
		app.Add(scene.Update, func(s *scene.Scene) { fmt.Println(input.Pressed(s, "jump"), input.Held(s, "jump")) })
	}).Scene()

	input.Press(s, "jump")
	s.Step(2)
	// Output:
	// true true
	// false true
}
