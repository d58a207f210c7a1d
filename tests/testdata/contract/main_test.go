package main

import (
	"testing"

	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

func TestCamera(t *testing.T) {
	s := scenetest.New(t) // or scenetest.New(t, Game); package scene/scenetest; no window; s is a *scene.Scene
	if _, ok := s.Camera(); ok {
		t.Fatal("an empty scene has a camera")
	}
	e := s.Spawn(scene.Camera{})
	if got, ok := s.Camera(); !ok || got != e {
		t.Fatal("the camera is not the scene's camera")
	}
	s.Destroy(e)
	s.ProcessDeletes()
	if _, ok := s.Camera(); ok {
		t.Fatal("a destroyed camera is still the scene's camera")
	}
}

func TestGame(t *testing.T) {
	s := scenetest.New(t, Game)
	s.Step(60)
	scenetest.Expect(s, "Hero", scene.Transform{X: 6})
	scenetest.Expect(s, "Hero", Health{HP: 51, Max: 100})
}
