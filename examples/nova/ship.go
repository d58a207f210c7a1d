package main

import (
	"math"
	"time"

	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Ship is the player. Upgrades multiply its numbers.
type Ship struct {
	Speed    float64 `range:"50,800"`
	Guns     float64 `range:"1,12"`
	Volleys  float64 `range:"1,30"` // a second
	Pierce   float64 `range:"1,40"`
	Nova     float64 `range:"50,900"` // its reach
	Recharge float64 // of the nova, a second
	Repair   float64 // of the shield, a second

	Shield, Charge float64 `range:"0,1"`

	velocity scene.Vec
	loaded   float64
}

type ship struct {
	*Ship
	At *scene.Transform
}

const arenaRadius = 2700

func fly(s *scene.Scene) {
	for _, p := range ecs.Query[ship](s.World) {
		p.velocity = p.velocity.Lerp(input.Vector(s, "x", "y").Scale(p.Speed), 6*s.Delta())
		if p.At.Move(p.velocity.Scale(s.Delta())); p.At.Pos().Len() > arenaRadius {
			p.At.Move(p.At.Pos().Unit().Scale(arenaRadius - p.At.Pos().Len()))
		}
		p.Shield, p.Charge = min(1, p.Shield+p.Repair*s.Delta()), min(1, p.Charge+p.Recharge*s.Delta())
		if input.Pressed(s, "nova") && p.Charge >= 1 {
			p.Charge = 0
			s.SpawnPrefab("assets/wave.prefab.yaml", scene.At(p.At.Pos()), Wave{Reach: p.Nova, Damage: 400})
			play(s, "nova", 0.8)
		}
	}
}

// aim returns where to shoot: at the pointer, at drones that are upon the ship, or else at a hive.
func (p ship) aim(s *scene.Scene) (target scene.Vec, ok bool) {
	if pointer, _ := input.Pointer(s); input.Held(s, "aim") {
		return camera.ToWorld(s, pointer), true
	}
	nearest := math.Inf(1)
	consider := func(at scene.Vec, distance float64) {
		if distance < nearest {
			target, nearest, ok = at, distance, true
		}
	}
	for _, d := range near(s, p.At.Pos(), 420) {
		consider(d.At.Pos(), d.At.Pos().Sub(p.At.Pos()).Len())
	}
	for _, h := range ecs.Query[hive](s.World) {
		if distance := h.At.Pos().Sub(p.At.Pos()).Len(); distance < 520 {
			consider(h.At.Pos(), distance/5)
		}
	}
	return target, ok
}

func shoot(s *scene.Scene) {
	for _, p := range ecs.Query[ship](s.World) {
		target, ok := p.aim(s)
		if !ok {
			target = p.At.Pos().Add(p.velocity).Add(scene.Heading(p.At.Rotation))
		}
		p.At.Rotation += math.Remainder(target.Sub(p.At.Pos()).Angle()-p.At.Rotation, 2*math.Pi) * 0.3
		if p.loaded = min(1, p.loaded+p.Volleys*s.Delta()); !ok || p.loaded < 1 {
			continue
		}
		p.loaded = 0
		for gun, guns := 0.0, math.Round(p.Guns); gun < guns; gun++ {
			angle := p.At.Rotation + (gun-(guns-1)/2)*0.11
			s.SpawnPrefab("assets/bolt.prefab.yaml", scene.Transform{X: p.At.X, Y: p.At.Y, Rotation: angle}, Bolt{Pierce: int(p.Pierce)}, timer.Lifetime{Left: 700 * time.Millisecond})
		}
		play(s, "shot", 0.2)
	}
}

// Bolt flies straight through some drones.
type Bolt struct{ Pierce int }

func moveBolts(s *scene.Scene) {
	const speed, width = 900, 15
	type bolt struct {
		*Bolt
		At *scene.Transform
	}
	for e, b := range ecs.Query[bolt](s.World) {
		b.At.Move(scene.Heading(b.At.Rotation).Scale(speed * s.Delta()))
		for victim, d := range near(s, b.At.Pos(), width) {
			if b.Pierce--; b.Pierce >= 0 {
				kill(s, victim, d)
			}
		}
		if hit := damageHives(s, b.At.Pos(), 0, 4); hit {
			s.SpawnPrefab("assets/pop.prefab.yaml", *b.At)
			b.Pierce = 0
		}
		if b.Pierce <= 0 {
			s.Destroy(e)
		}
	}
}

// Wave is a ring that kills all within it.
type Wave struct{ Reach, Damage, age float64 }

func spreadWaves(s *scene.Scene) {
	const life = 0.7
	type wave struct {
		*Wave
		At   *scene.Transform
		Ring *shape.Shape
	}
	shake := 0.0
	for e, w := range ecs.Query[wave](s.World) {
		w.age += s.Delta()
		left := max(0, 1-w.age/life)
		w.Ring.Radius, w.Ring.Alpha, shake = w.Reach*(1-left*left), scene.Times(left), max(shake, 9*left)
		for victim, d := range near(s, w.At.Pos(), w.Ring.Radius) {
			kill(s, victim, d)
		}
		if damageHives(s, w.At.Pos(), w.Ring.Radius, w.Damage*s.Delta()); left == 0 {
			s.Destroy(e)
		}
	}
	for _, lens := range ecs.Query[*camera.Lens](s.World) {
		lens.Offset = scene.Heading(float64(s.Tick()) * 2.4).Scale(shake)
	}
}

func ram(s *scene.Scene) {
	for _, p := range ecs.Query[ship](s.World) {
		for e, d := range near(s, p.At.Pos(), 16) {
			p.Shield -= 0.008
			kill(s, e, d)
			play(s, "hurt", 0.3)
		}
	}
}
