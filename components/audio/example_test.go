package audio_test

import (
	"fmt"
	"os"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/scene"
)

func ExamplePlay() {
	s := scene.NewRunner(scene.Options{Files: os.DirFS("../testdata")}, audio.Plugin).Scene()
	tone := assets.Path("tone.wav")

	audio.Play(s, audio.Sound{File: tone, Volume: scene.Times(0.5)})
	fmt.Println(audio.Playing(s, tone))
	s.Step(120)
	fmt.Println(audio.Playing(s, tone))
	// Output:
	// true
	// false
}
