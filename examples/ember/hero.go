package main

import (
	"math"
	"time"

	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Hero is the player. Its prefab has the numbers.
type Hero struct {
	Speed    float64 `range:"40,300"`
	Grip     float64 `range:"100,3000"`
	Jump     float64 `range:"100,600"`
	AirJumps int     `range:"0,5"`
	Hearts   int

	home      scene.Vec
	hearts    int
	airJumps  int
	rising    bool          // from a jump that letting go cuts short
	sinceLand time.Duration // so a jump just past an edge counts
	wish      time.Duration // so does one just before landing
	safe      time.Duration // from harm
}

const forgiveness = 100 * time.Millisecond

type hero struct {
	*Hero
	*physics.Mover
	At *scene.Transform
}

func (h *Hero) OnAwake(s *scene.Scene, e ecs.Entity) {
	h.home, h.hearts = s.WorldTransform(e).Pos(), h.Hearts
}

func run(s *scene.Scene) {
	for _, h := range ecs.Query[hero](s.World) {
		most := h.Grip * s.Delta()
		h.Velocity.X += min(max(input.Axis(s, "run")*h.Speed-h.Velocity.X, -most), most)
		h.Velocity.Y, h.Drop = min(h.Velocity.Y, 380), input.Held(s, "down")
	}
}

func jump(s *scene.Scene) {
	for _, h := range ecs.Query[hero](s.World) {
		if h.sinceLand, h.wish = h.sinceLand+timer.Delta(s), h.wish-timer.Delta(s); h.OnFloor {
			h.sinceLand, h.airJumps = 0, h.AirJumps
		}
		if input.Pressed(s, "jump") {
			h.wish = forgiveness
		}
		if grounded := h.sinceLand < forgiveness; h.wish > 0 && h.Velocity.Y > -h.Jump && (grounded || h.airJumps > 0) {
			if h.Velocity.Y, h.wish, h.sinceLand, h.rising = -h.Jump, 0, forgiveness, true; !grounded {
				h.airJumps--
			}
			play(s, "jump", 1+0.3*float64(h.AirJumps-h.airJumps))
			s.SpawnPrefab("assets/dust.prefab.yaml", scene.Transform{X: h.At.X, Y: h.At.Y + 7})
		}
		if h.rising && (h.Velocity.Y >= 0 || !input.Held(s, "jump")) {
			h.Velocity.Y, h.rising = max(h.Velocity.Y, h.Velocity.Y/2), false
		}
	}
}

// bounce throws the hero up, with all its jumps.
func (h hero) bounce(speed float64) {
	h.Velocity.Y, h.airJumps, h.rising, h.sinceLand = -speed, h.AirJumps, false, forgiveness
}

func (h hero) hurt(s *scene.Scene, from scene.Vec) {
	if h.safe > 0 {
		return
	}
	h.hearts, h.safe, h.Velocity.X = h.hearts-1, 1200*time.Millisecond, math.Copysign(170, h.At.X-from.X)
	h.bounce(200)
	if play(s, "hurt", 1); h.hearts <= 0 {
		h.respawn(s)
	}
}

func (h hero) respawn(s *scene.Scene) {
	s.SpawnPrefab("assets/sparks.prefab.yaml", *h.At)
	*h.At, h.Velocity, h.hearts, h.safe = scene.At(h.home), scene.Vec{}, h.Hearts, time.Second
	ecs.Resource[Progress](s.World).Falls++
}

func fall(s *scene.Scene) {
	_, l, ok := ecs.First[level](s.World)
	for _, h := range ecs.Query[hero](s.World) {
		if h.safe -= timer.Delta(s); ok && h.At.Y > l.Map.Bounds().H+40 {
			play(s, "hurt", 0.7)
			h.respawn(s)
		}
	}
}

func animate(s *scene.Scene) {
	type shown struct {
		*Hero
		*physics.Mover
		Sprite    *sprite.Sprite
		Animation *sprite.Animation
	}
	for _, h := range ecs.Query[shown](s.World) {
		switch h.Animation.Clip = "idle"; {
		case !h.OnFloor && h.Velocity.Y < 0:
			h.Animation.Clip = "rise"
		case !h.OnFloor:
			h.Animation.Clip = "fall"
		case math.Abs(h.Velocity.X) > 10:
			h.Animation.Clip = "run"
		}
		if steer := input.Axis(s, "run"); steer != 0 {
			h.Sprite.FlipX = steer < 0
		}
		h.Sprite.Hidden = h.safe > 0 && s.Tick()/4%2 == 0
	}
}
