package text_test

import (
	"fmt"

	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/scene"
)

func ExampleMeasure() {
	s := scene.NewRunner(scene.Options{}, text.Plugin).Scene()
	sign := text.Text{Text: "Mind the gap", Style: text.Style{Size: 20, Wrap: 90}}
	s.Spawn(scene.Transform{X: 480, Y: 270}, sign)

	fmt.Printf("%.0f lines\n", text.Measure(s, sign.Text, sign.Style).Y/text.Measure(s, "M", sign.Style).Y)
	// Output: 2 lines
}
