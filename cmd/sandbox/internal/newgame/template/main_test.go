package main

import (
	"testing"

	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

func TestCollectsCoin(t *testing.T) {
	s := scenetest.New(t, Game)
	s.SpawnPrefab(coinPrefab, *scenetest.Get[scene.Transform](s, "Player"), Coin{Worth: 5})
	s.Step(1)
	if got := scenetest.Get[Player](s, "Player").Score; got != 5 {
		t.Errorf("the score is %d, want 5", got)
	}
}
