package main

import (
	"testing"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

func TestEatingScoresAndBiteResets(t *testing.T) {
	s := scenetest.New(t, Game)
	_, m, _ := ecs.First[moth](s.World)
	at, score := *m.At, ecs.Resource[Score](s.World)

	food := s.Spawn(Spark{}, at)
	s.Step(1)
	if s.World.Alive(food) || *score != (Score{Now: 1, Best: 1}) {
		t.Fatalf("after a spark: alive %v, score %+v", s.World.Alive(food), *score)
	}

	s.Spawn(Bat{}, scene.Transform{X: at.X, Y: at.Y}, Velocity{})
	s.Step(1)
	if bats := ecs.Count[*Bat](s.World); bats != 1 || *score != (Score{Best: 1}) {
		t.Fatalf("after a bite: %d bats, score %+v", bats, *score)
	}
}
