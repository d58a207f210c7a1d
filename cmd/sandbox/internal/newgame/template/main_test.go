package main

import (
	"testing"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

func TestCollectsCoin(t *testing.T) {
	s := scenetest.New(t, Game)
	hero, _ := s.Find("Player")
	s.Spawn(Coin{}, *ecs.Get[scene.Transform](s.World, hero))
	s.Step(1)
	if got := ecs.Get[Player](s.World, hero).Coins; got != 1 {
		t.Errorf("the player has %d coins, want 1", got)
	}
}
