package scenetest

import (
	"io/fs"

	"github.com/molt-engine/molt/internal/stretch"
	"github.com/molt-engine/molt/scene"
)

// Replay plays a stretch that the sandbox has saved: it gives the scene the state at its start, by the rules of a
// reload, and runs its ticks with the recorded input. Package variables stay as they are. After each tick it calls each.
func Replay(s *scene.Scene, path string, each ...func()) {
	k := kitOf(s)
	k.t.Helper()
	file, err := fs.ReadFile(k, path)
	var recorded stretch.Stretch
	if err == nil {
		recorded, err = stretch.Decode(file)
	}
	if err != nil {
		k.fatalf("%s: %v", path, err)
	}
	k.runner.StopGoroutines()
	k.restore(s, recorded.Snapshot, sameProgram{})
	for _, devices := range recorded.Input {
		*s.Devices() = devices
		s.Step(1)
		for _, check := range each {
			check()
		}
	}
	*s.Devices() = scene.Devices{}
}
