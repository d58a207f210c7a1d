package main

import (
	"time"

	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Gem is to be collected.
type Gem struct{}

// Checkpoint is where the hero comes back, once it is lit.
type Checkpoint struct{}

// Beacon ends a level.
type Beacon struct{}

// Spring throws the hero up.
type Spring struct{ Speed float64 }

// Hazard hurts the hero. One that is soft dies if the hero lands on it.
type Hazard struct{ Soft bool }

// Walker goes to and fro, turning at walls and edges.
type Walker struct {
	Speed float64
	Right bool
}

func walk(s *scene.Scene) {
	type walker struct {
		*Walker
		*physics.Mover
		At     *scene.Transform
		Sprite *sprite.Sprite
	}
	for e, w := range ecs.Query[walker](s.World) {
		way := map[bool]float64{false: -1, true: 1}[w.Right]
		ahead := w.At.Pos().Add(scene.Vec{X: 8 * way})
		_, hasGround := physics.Cast(s, ahead, ahead.Add(scene.Vec{Y: 14}), physics.Filter{Except: e, Ignores: []int{heroLayer}})
		if float64(w.OnWall) == way || w.OnFloor && !hasGround {
			w.Right, way = !w.Right, -way
		}
		w.Velocity.X, w.Sprite.FlipX = way*w.Speed, w.Right
	}
}

const heroLayer = 1

func touch(s *scene.Scene) {
	for e, h := range ecs.Query[hero](s.World) {
		for _, c := range physics.Touching(s, nil, e) {
			if s.World.Alive(c.B) && !s.Doomed(c.B) {
				meet(s, h, c.B, s.WorldTransform(c.B).Pos())
			}
		}
	}
}

func meet(s *scene.Scene, h hero, other ecs.Entity, at scene.Vec) {
	progress := ecs.Resource[Progress](s.World)
	hazard, spring := ecs.Get[Hazard](s.World, other), ecs.Get[Spring](s.World, other)
	switch {
	case ecs.Has[Gem](s.World, other):
		progress.Gems++
		play(s, "gem", 1+0.06*float64(progress.Gems%5))
		burst(s, other, at)
	case hazard != nil && hazard.Soft && h.Velocity.Y > 0 && h.At.Y < at.Y-3:
		h.bounce(280)
		play(s, "stomp", 1)
		burst(s, other, at)
	case hazard != nil:
		h.hurt(s, at)
	case spring != nil && h.Velocity.Y >= 0:
		h.bounce(spring.Speed)
		play(s, "jump", 0.6)
		ecs.Get[sprite.Animation](s.World, other).Restart("throw")
	case ecs.Has[Checkpoint](s.World, other) && light(s, other):
		h.home, h.hearts = at, h.Hearts
	case ecs.Has[Beacon](s.World, other) && light(s, other):
		h.safe = time.Minute
		ecs.Set(s.World, other, timer.Timer{Name: "leave", After: 1500 * time.Millisecond})
	}
}

func burst(s *scene.Scene, e ecs.Entity, at scene.Vec) {
	s.Destroy(e)
	s.SpawnPrefab("assets/sparks.prefab.yaml", scene.At(at))
}

// light reports whether a lamp was dark.
func light(s *scene.Scene, lamp ecs.Entity) bool {
	flame, ok := s.FindIn(lamp, "Flame")
	if !ok || s.Enabled(flame) {
		return false
	}
	s.SetEnabled(flame, true)
	ecs.Get[particles.Emitter](s.World, flame).Burst = 40
	play(s, "light", 1)
	return true
}
