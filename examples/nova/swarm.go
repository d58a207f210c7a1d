package main

import (
	"image/color"
	"iter"
	"math"

	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Hive keeps a swarm alive.
type Hive struct {
	Drones int     `range:"0,5000"`
	Reach  float64 `range:"100,900"` // of the swarm
	Rate   int     // the most that it breeds in a tick
	Health float64
	Color  color.NRGBA

	alive int
}

const hiveRadius = 46

// Drone circles its hive, and dives at the ship when that is near.
type Drone struct {
	Speed float64 `range:"0,400"`
	Sight float64 `range:"0,800"`

	hive     ecs.Entity
	home     scene.Vec
	orbit    float64
	velocity scene.Vec
}

type hive struct {
	*Hive
	At *scene.Transform
}

func breed(s *scene.Scene) {
	for e, h := range ecs.Query[hive](s.World) {
		for range min(h.Drones-h.alive, h.Rate) {
			h.hatch(s, e, 0.1)
		}
	}
}

// hatch adds a drone at a share of its orbit, in one of three arms.
func (h hive) hatch(s *scene.Scene, e ecs.Entity, share float64) {
	random := s.Rand()
	orbit := h.Reach * (0.15 + 0.85*math.Sqrt(random.Float64()))
	angle := float64(random.IntN(3))*2*math.Pi/3 - 4*orbit/h.Reach + random.NormFloat64()*0.3
	born := s.SpawnPrefab("assets/drone.prefab.yaml", scene.At(h.At.Pos().Add(scene.Heading(angle).Scale(orbit*share))))
	if d, look := ecs.Get[Drone](s.World, born), ecs.Get[sprite.Sprite](s.World, born); d != nil && look != nil {
		d.hive, d.home, d.orbit, look.Color = e, h.At.Pos(), orbit, h.Color
	}
	h.alive++
}

type drone struct {
	*Drone
	At *scene.Transform
}

func swarm(s *scene.Scene) {
	_, player, hunting := ecs.First[ship](s.World)
	dt, crowd, anger := s.Delta(), scene.Local[grid](s), 1+0.08*float64(ecs.Resource[Round](s.World).Burst)
	for _, d := range ecs.Query[drone](s.World) {
		at := d.At.Pos()
		out := at.Sub(d.home)
		distance := max(out.Len(), 1)
		// Around the hive as one wheel, so that the arms last, and back to its own ring.
		wish := scene.Vec{X: -out.Y, Y: out.X}.Scale(0.16).Add(out.Scale((d.orbit - distance) / distance))
		if hunting {
			toShip := player.At.Pos().Sub(at)
			if near := toShip.Len(); near < d.Sight*anger || d.orbit == 0 {
				wish = toShip.Scale(d.Speed * anger / max(near, 1)).Add(crowd.away(at).Scale(9))
			}
		}
		d.velocity = d.velocity.Lerp(wish.Scale(min(1, 1.5*d.Speed*anger/max(wish.Len(), 1))), 3*dt)
		d.At.Move(d.velocity.Scale(dt))
	}
}

func kill(s *scene.Scene, e ecs.Entity, d drone) {
	if h := ecs.Get[Hive](s.World, d.hive); h != nil {
		h.alive--
	}
	s.Destroy(e)
	round := ecs.Resource[Round](s.World)
	if round.Kills++; round.Kills%4 == 0 {
		s.SpawnPrefab("assets/pop.prefab.yaml", *d.At)
		play(s, "pop", 0.25)
	}
}

// damageHives hurts those within a distance of a point, and reports whether there was one.
func damageHives(s *scene.Scene, at scene.Vec, within, damage float64) (hit bool) {
	for e, h := range ecs.Query[hive](s.World) {
		if h.At.Pos().Sub(at).Len() > within+hiveRadius {
			continue
		}
		if h.Health, hit = h.Health-damage, true; h.Health <= 0 {
			s.Destroy(e)
			s.SpawnPrefab("assets/wave.prefab.yaml", scene.At(h.At.Pos()), Wave{Reach: h.Reach * 0.8})
			play(s, "nova", 1)
			ecs.Resource[Round](s.World).Burst++
			for _, d := range ecs.Query[*Drone](s.World) {
				if d.hive == e {
					d.orbit = 0 // it has nothing left but the hunt
				}
			}
		}
	}
	return hit
}

// grid finds the drones near a point. It is made afresh in every tick, so it is no state.
type grid struct {
	first, count [gridSide * gridSide]int32
	drones       []listed
}

type listed struct {
	entity ecs.Entity
	at     scene.Vec
	next   int32
}

const gridSide, cellSize = 256, 24

// cell wraps around, so the grid covers any distance.
func cell(x, y int) int { return y&(gridSide-1)*gridSide + x&(gridSide-1) }

func cellOf(p scene.Vec) (x, y int) {
	return int(math.Floor(p.X / cellSize)), int(math.Floor(p.Y / cellSize))
}

func index(s *scene.Scene) {
	g := scene.Local[grid](s)
	*g = grid{drones: append(g.drones[:0], listed{})}
	for e, d := range ecs.Query[drone](s.World) {
		i := cell(cellOf(d.At.Pos()))
		g.drones = append(g.drones, listed{e, d.At.Pos(), g.first[i]})
		g.first[i], g.count[i] = int32(len(g.drones)-1), g.count[i]+1
	}
}

// away points from the crowd.
func (g *grid) away(p scene.Vec) scene.Vec {
	x, y := cellOf(p)
	return scene.Vec{X: float64(g.count[cell(x-1, y)] - g.count[cell(x+1, y)]), Y: float64(g.count[cell(x, y-1)] - g.count[cell(x, y+1)])}
}

// near yields the living drones within a radius of a point.
func near(s *scene.Scene, p scene.Vec, radius float64) iter.Seq2[ecs.Entity, drone] {
	return func(yield func(ecs.Entity, drone) bool) {
		g, area := scene.Local[grid](s), scene.Around(p, scene.Vec{}).Grow(radius)
		x0, y0 := cellOf(area.Min())
		x1, y1 := cellOf(area.Max())
		for c := range (x1 - x0 + 1) * (y1 - y0 + 1) {
			for i := g.first[cell(x0+c%(x1-x0+1), y0+c/(x1-x0+1))]; i != 0; i = g.drones[i].next {
				l := g.drones[i]
				if l.at.Sub(p).Len() <= radius && s.World.Alive(l.entity) && !s.Doomed(l.entity) &&
					!yield(l.entity, drone{ecs.Get[Drone](s.World, l.entity), ecs.Get[scene.Transform](s.World, l.entity)}) {
					return
				}
			}
		}
	}
}
