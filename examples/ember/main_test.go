package main

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/examples/menus"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

// press does what a player does to a menu's button.
func press(s *scene.Scene, path string) {
	s.Step(1)
	ecs.Resource[ui.Focus](s.World).Entity = scenetest.Find(s, "Menus/"+path)
	input.Tap(s, ui.Accept)
	s.Step(4)
}

func newGame(t *testing.T) *scene.Scene {
	t.Parallel()
	s := scenetest.New(t, Game)
	press(s, "Title/Buttons/New game")
	return s
}

// inRoom plays a level that is one row on a floor.
func inRoom(t *testing.T, row string) *scene.Scene {
	s := newGame(t)
	scenetest.Get[tilemap.TileMap](s, "Stage/Map").Grid = tilemap.Rows("", "", "", "", row, "################")
	s.Step(2)
	return s
}

func TestGemsAreCollected(t *testing.T) {
	s := inRoom(t, "#P  o o        #")
	input.Press(s, "right")
	scenetest.Run(s, time.Second)
	if got := ecs.Resource[Progress](s.World).Gems; got != 2 || ecs.Count[*Gem](s.World) != 0 {
		t.Errorf("%d gems were collected", got)
	}
}

func TestSlimeHurtsFromTheSideAndDiesFromAbove(t *testing.T) {
	s := inRoom(t, "#   P  s       #")
	h := func() hero { _, h, _ := ecs.First[hero](s.World); return h }
	scenetest.Until(s, 5*time.Second, func() bool { return h().hearts == 2 })
	slime := scenetest.Get[scene.Transform](s, "Slime")
	*h().At, h().Velocity = scene.Transform{X: slime.X, Y: slime.Y - 14}, scene.Vec{}
	scenetest.Until(s, time.Second, func() bool { return ecs.Count[*Walker](s.World) == 0 })
}

func TestHeldJumpIsHigher(t *testing.T) {
	s := inRoom(t, "#P             #")
	height := func(ticks int) (highest float64) {
		ground := scenetest.Get[scene.Transform](s, "Hero").Y
		input.Press(s, "jump")
		for tick := range 60 {
			if s.Step(1); tick == ticks {
				input.Release(s, "jump")
			}
			highest = max(highest, ground-scenetest.Get[scene.Transform](s, "Hero").Y)
		}
		return highest
	}
	if short, long := height(2), height(40); short > 26 || long < 46 {
		t.Errorf("the jumps are %.0f and %.0f high", short, long)
	}
}

// A player who runs right, jumps at walls and edges, and sometimes backs up or waits,
// gets through in the end, and can continue from the title on the way.
func TestEveryLevelCanBeFinished(t *testing.T) {
	s, random, continued := newGame(t), rand.New(rand.NewPCG(1, 2)), false
	var again, dawdle int
	scenetest.Until(s, time.Hour, func() bool {
		e, h, _ := ecs.First[hero](s.World)
		ahead := h.At.Pos().Add(scene.Vec{X: 4})
		_, hasGround := physics.Cast(s, ahead, ahead.Add(scene.Vec{Y: 20}), physics.Filter{Except: e})
		if dawdle--; h.OnFloor && random.IntN(200) == 0 {
			dawdle = random.IntN(90)
		}
		if dawdle <= 0 {
			input.Tap(s, "right")
		} else if dawdle > 60 {
			input.Tap(s, "left")
		}
		input.Press(s, "jump")
		if again--; h.OnFloor && dawdle <= 0 && (!hasGround || h.OnWall != 0 && s.Tick()%20 == 0) {
			again = 18 + random.IntN(50)
			input.Release(s, "jump")
		} else if again == 0 {
			input.Release(s, "jump")
		}
		if level := s.Opened(); level != firstLevel && !continued {
			input.Tap(s, "pause")
			s.Step(2)
			press(s, "Pause/Leave")
			press(s, "Title/Buttons/Continue")
			if continued = true; s.Opened() != level || s.Paused() {
				t.Fatalf("the game continues in %s", s.Opened())
			}
		}
		return menus.Of(s).Screen == menus.End
	})
	t.Logf("%+v", *ecs.Resource[Progress](s.World))
}

func TestOptionsRebindAKey(t *testing.T) {
	s := scenetest.New(t, Game)
	press(s, "Title/Buttons/Options")
	press(s, "Options/Keys/jump")
	s.Devices().Controls[25] = 255
	s.Step(2)
	if got := scenetest.Get[ui.Button](s, "Menus/Options/Keys/jump").Text; got != "Jump: Z" || !input.Held(s, "jump") {
		t.Errorf("the button says %q", got)
	}
}
