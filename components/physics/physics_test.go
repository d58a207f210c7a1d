package physics_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

type vec = scene.Vec

// world has a floor whose top is at 0.
func world(t *testing.T) *scene.Scene {
	s := scenetest.New(t, physics.Plugin, tilemap.Plugin)
	s.Spawn(scene.Name("Floor"), scene.Transform{Y: 10}, box(2000, 20))
	return s
}

func box(w, h float64) physics.Collider {
	return physics.Collider{Size: vec{X: w, Y: h}, Friction: 0.8}
}

func expectAt(t *testing.T, s *scene.Scene, e ecs.Entity, x, y, within float64) {
	t.Helper()
	if at := s.WorldTransform(e).Pos(); !(at.Sub(vec{X: x, Y: y}).Len() <= within) {
		t.Errorf("tick %d: the object is at %v, want %v, %v", s.Tick(), at, x, y)
	}
}

func TestStackRestsAndReloadsChangeNothing(t *testing.T) {
	t.Parallel()
	play := func(reloadEvery int) (state string) {
		s := world(t)
		var top ecs.Entity
		s.Spawn(scene.Transform{X: 100}, box(40, 900)) // which keeps the rubble off the stack
		for i := range 8 {
			top = s.Spawn(scene.Transform{Y: -10 - 20*float64(i)}, box(20, 20), physics.Body{})
			s.Spawn(scene.Transform{X: 300 + 3*float64(i), Y: -50 * float64(i+1), Rotation: 0.3}, box(24, 12), physics.Body{Spin: 1})
			s.Spawn(scene.Transform{X: 310, Y: -25 - 50*float64(i)}, physics.Collider{Radius: 6, Bounce: 0.5}, physics.Body{})
		}
		for tick := 1; tick <= 400; tick++ {
			if s.Step(1); tick%reloadEvery == 0 {
				if lost := scenetest.Reload(s); lost != nil {
					t.Fatal(lost)
				}
			}
		}
		if expectAt(t, s, top, 0, -150, 1.5); ecs.Get[physics.Body](s.World, top).Velocity.Len() > 0.5 {
			t.Errorf("the stack moves: %+v", ecs.Get[physics.Body](s.World, top))
		}
		for e, b := range ecs.Query[*physics.Body](s.World) {
			state += fmt.Sprintln(e, *b, s.WorldTransform(e))
		}
		return state
	}
	if with, without := play(37), play(1000); with != without {
		t.Errorf("with reloads:\n%s\nwithout:\n%s", with, without)
	}
}

func TestBounceAndMass(t *testing.T) {
	s := world(t)
	ball := s.Spawn(scene.Transform{Y: -105}, physics.Collider{Radius: 5, Bounce: 0.5}, physics.Body{})
	scenetest.Until(s, time.Second, func() bool { return ecs.Get[physics.Body](s.World, ball).Velocity.Y < 0 })
	scenetest.Until(s, time.Second, func() bool { return ecs.Get[physics.Body](s.World, ball).Velocity.Y >= 0 })
	expectAt(t, s, ball, 0, -30, 5)

	floating := scene.Times(0)
	heavy := s.Spawn(scene.Transform{X: 100, Y: -99}, physics.Collider{Radius: 5}, physics.Body{Gravity: floating, Mass: scene.Times(3), Velocity: vec{X: 40}})
	s.Spawn(scene.Transform{X: 120, Y: -99}, physics.Collider{Radius: 5}, physics.Body{Gravity: floating})
	s.Step(60)
	if v := ecs.Get[physics.Body](s.World, heavy).Velocity.X; math.Abs(v-30) > 0.01 {
		t.Errorf("after the collision the heavy one moves at %v", v)
	}
}

func TestTriggersAndLayers(t *testing.T) {
	s := world(t)
	zone := s.Spawn(scene.Transform{Y: -50}, physics.Collider{Radius: 10, Trigger: true})
	ghost := s.Spawn(scene.Transform{Y: -90}, physics.Collider{Radius: 4, Layer: 1}, physics.Body{})
	ecs.Get[physics.Collider](s.World, scenetest.Find(s, "Floor")).Ignores = []int{1}
	s.Step(60)
	began, ended := scenetest.Sent[physics.Began](s), scenetest.Sent[physics.Ended](s)
	if len(began) != 1 || len(ended) != 1 || s.WorldTransform(ghost).Y < 100 {
		t.Fatalf("began %v, ended %v, and the body is at %v", began, ended, s.WorldTransform(ghost).Y)
	}
	if c, body := physics.From[physics.Body](s, began[0].Contact); body == nil || c.A != ghost || c.B != zone || c.Normal.Y < 0.99 {
		t.Errorf("the contact is %+v", c)
	}
}

func tiles(s *scene.Scene, rows ...string) ecs.Entity {
	return s.Spawn(scene.Transform{Y: -10 * float64(len(rows))}, tilemap.TileMap{Cell: vec{X: 10, Y: 10}, Grid: tilemap.Rows(rows...),
		Legend: map[tilemap.Symbol]tilemap.Tile{'#': {Solid: true}, '=': {OneWay: true}}})
}

// walk sets a mover's speed to the side in each of some ticks.
func walk(s *scene.Scene, e ecs.Entity, speed float64, ticks int) *physics.Mover {
	for range ticks {
		ecs.Get[physics.Mover](s.World, e).Velocity.X = speed
		s.Step(1)
	}
	return ecs.Get[physics.Mover](s.World, e)
}

func TestMoverOnTiles(t *testing.T) {
	s := world(t)
	level := tiles(s, "  ==     #", "         #", "         #", "##########")
	e := s.Spawn(scene.Transform{X: 5, Y: -15}, box(8, 10), physics.Mover{})
	if m := walk(s, e, 60, 120); !m.OnFloor || m.OnWall != 1 || m.Floor != level || m.Velocity != (vec{}) {
		t.Errorf("at the wall, the mover is %+v", m)
	}
	expectAt(t, s, e, 86, -15, 1e-9)
	if began := scenetest.Sent[physics.Began](s); len(began) != 1 {
		t.Errorf("standing on the map began %d contacts", len(began))
	}
	walk(s, e, -60, 56).Velocity.Y = -280
	walk(s, e, 0, 60)
	expectAt(t, s, e, 30, -45, 1e-6)
	walk(s, e, 0, 1).Drop = true
	walk(s, e, 0, 30)
	walk(s, e, 1e6, 1) // no speed takes it through a wall
	expectAt(t, s, e, 86, -15, 1e-6)
}

func TestMoverRidesAndClimbs(t *testing.T) {
	for _, velocity := range []vec{{X: 30}, {Y: -30}, {Y: 30}, {X: -20, Y: -20}} {
		for _, oneWay := range []bool{false, true} {
			s := world(t)
			s.Spawn(scene.Transform{Y: -100}, physics.Collider{Size: vec{X: 40, Y: 10}, OneWay: oneWay}, physics.Body{Kinematic: true, Velocity: velocity})
			e := s.Spawn(scene.Transform{Y: -110}, box(8, 10), physics.Mover{})
			if m := walk(s, e, 0, 60); !m.OnFloor {
				t.Errorf("on a lift at %v, one-way %v, the mover is %+v", velocity, oneWay, m)
			}
			expectAt(t, s, e, velocity.X, -110+velocity.Y, 2)
		}
	}
	s := world(t)
	s.Spawn(physics.Collider{Points: []vec{{X: 20}, {X: 120, Y: -50}, {X: 220}}})
	e := s.Spawn(scene.Transform{Y: -5}, box(8, 10), physics.Mover{})
	walk(s, e, 60, 66)
	walk(s, e, 0, 60)
	expectAt(t, s, e, 66, -30, 1)
	for tick := range 170 {
		if !walk(s, e, 60, 1).OnFloor {
			t.Fatalf("the mover left the hill at step %d", tick)
		}
	}
}

func TestBodySlidesOverTiles(t *testing.T) {
	s := world(t)
	tiles(s, "##############################")
	e := s.Spawn(scene.Transform{X: 10, Y: -15}, physics.Collider{Size: vec{X: 10, Y: 10}}, physics.Body{Velocity: vec{X: 100}})
	s.Step(120)
	expectAt(t, s, e, 210, -15, 0.5)
}

func TestCastAndOverlap(t *testing.T) {
	s := world(t)
	level := tiles(s, "     #")
	ball := s.Spawn(scene.Transform{X: 20, Y: -5}, physics.Collider{Radius: 4, Layer: 2})
	from, to := vec{Y: -5}, vec{X: 100, Y: -5}
	for _, c := range []struct {
		filter physics.Filter
		entity ecs.Entity
		x      float64
	}{{physics.Filter{}, ball, 16}, {physics.Filter{Except: ball}, level, 50}, {physics.Filter{Ignores: []int{2}}, level, 50}} {
		if hit, ok := physics.Cast(s, from, to, c.filter); !ok || hit.Entity != c.entity || math.Abs(hit.Distance-c.x) > 1e-9 || hit.Normal.X > -0.999 {
			t.Errorf("with %+v, the ray hits %+v", c.filter, hit)
		}
	}
	if _, ok := physics.Cast(s, from, vec{X: 10, Y: -5}, physics.Filter{}); ok {
		t.Error("a short ray hits")
	}
	if got := physics.Overlap(s, nil, vec{X: 37, Y: -20}, 19, physics.Filter{}); !slices.Equal(got, []ecs.Entity{ball, level}) {
		t.Errorf("the circle overlaps %v", got)
	}
}
