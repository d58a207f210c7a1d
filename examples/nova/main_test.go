package main

import (
	"testing"
	"time"

	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/examples/menus"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

func newGame(t *testing.T) *scene.Scene {
	t.Parallel()
	s := scenetest.New(t, Game)
	s.Step(1)
	input.Tap(s, ui.Accept)
	s.Step(2)
	return s
}

func TestNovaClearsItsCircleAndEarnsAnUpgrade(t *testing.T) {
	s := newGame(t)
	if n := ecs.Count[*Drone](s.World); n < 19_990 {
		t.Fatalf("there are %d drones", n)
	}
	*scenetest.Get[scene.Transform](s, "Ship") = scene.Transform{X: 760, Y: -160}
	input.Tap(s, "nova")
	scenetest.Get[Ship](s, "Ship").Nova = 500
	scenetest.Until(s, time.Second, s.Paused)
	before := *scenetest.Get[Ship](s, "Ship")
	s.Step(1)
	input.Tap(s, ui.Accept)
	s.Step(2)
	after := *scenetest.Get[Ship](s, "Ship")
	if after.Shield, after.Charge = before.Shield, before.Charge; after == before || s.Paused() {
		t.Errorf("after the choice, the ship is %+v", after)
	}
}

// A pilot who keeps near the edge of a swarm, and backs off when hurt, wins.
func TestTheRoundCanBeWon(t *testing.T) {
	if testing.Short() {
		t.Skip("this plays a whole round")
	}
	s := newGame(t)
	scenetest.Until(s, 15*time.Minute, func() bool {
		_, p, _ := ecs.First[ship](s.World)
		way, crowd := scene.Heading(scenetest.Get[scene.Transform](s, "Compass").Rotation), scene.Vec{}
		for _, d := range near(s, p.At.Pos(), 110) {
			crowd = crowd.Add(d.At.Pos().Sub(p.At.Pos()).Unit())
		}
		if p.Shield < 0.5 {
			way = way.Scale(-1)
		}
		way = way.Sub(crowd.Scale(0.2))
		for action, pressed := range map[string]bool{"left": way.X < -0.3, "right": way.X > 0.3, "up": way.Y < -0.3, "down": way.Y > 0.3,
			"nova": crowd.Len() > 4 && s.Tick()%2 == 0, ui.Accept: s.Paused() && !input.Held(s, ui.Accept)} {
			if pressed {
				input.Tap(s, action)
			}
		}
		return menus.Of(s).Screen == menus.End
	})
	if round := ecs.Resource[Round](s.World); round.Burst != 8 {
		t.Errorf("the round was lost: %+v", *round)
	} else {
		t.Logf("%+v", *round)
	}
}
