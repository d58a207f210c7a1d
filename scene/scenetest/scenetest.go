// Package scenetest runs a real scene in a test, with no window. Scenes share nothing, so tests may run in parallel.
package scenetest

import (
	"testing"

	"github.com/molt-engine/molt/scene"
)

// New returns a scene made by the game functions, at tick 0, with its Load and Start stages run. Its random numbers are the same in every run.
func New(t testing.TB, games ...func(*scene.App)) *scene.Scene {
	t.Helper()
	r := scene.NewRunner(scene.Options{}, games...)
	t.Cleanup(func() { r.StopGoroutines() })
	if err := r.Start(1); err != nil {
		t.Fatal(err)
	}
	return r.Scene()
}
