// Moth is a small game to edit while it runs: fly with the arrow keys, eat the sparks, and keep away from the bats.
package main

import (
	"embed"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

const width, height = 960, 540

//go:embed assets
var files embed.FS

type Velocity struct{ X, Y float64 }

// Moth is the player.
type Moth struct {
	Thrust  float64
	Stunned float64 // seconds left
}

// Spark is food.
type Spark struct{}

// Bat chases the moth.
type Bat struct{ Speed float64 }

// Score is a resource.
type Score struct{ Now, Best int }

func Game(app *scene.App) {
	app.Register(Velocity{}, Moth{}, Spark{}, Bat{}, Glow{})
	app.Resource(Score{})
	app.Open("assets/night.scene.yaml")
	app.Add(scene.Start, populate)
	app.Add(scene.Update, fly, hunt, move, eat, bite)
	app.Add(scene.Draw, drawNight, drawGlows, drawSparks, drawBats, drawMoth, drawScore)
}

func populate(s *scene.Scene) {
	for range 12 {
		addSpark(s)
	}
	addBat(s)
}

func addSpark(s *scene.Scene) {
	r := s.Rand()
	s.SpawnPrefab("assets/spark.prefab.yaml", scene.Transform{X: r.Float64() * width, Y: r.Float64() * height}, Velocity{r.NormFloat64() * 14, r.NormFloat64() * 14})
}

func addBat(s *scene.Scene) {
	s.SpawnPrefab("assets/bat.prefab.yaml", scene.Transform{Y: s.Rand().Float64() * height})
}

type moth struct {
	*Moth
	At *scene.Transform
	V  *Velocity
}

func fly(s *scene.Scene) {
	const drag = 5
	dt := s.Delta()
	for _, m := range ecs.Query[moth](s.World) {
		m.Stunned = max(0, m.Stunned-dt)
		m.V.X += (axis(ebiten.KeyLeft, ebiten.KeyRight)*m.Thrust - m.V.X*drag) * dt
		m.V.Y += (axis(ebiten.KeyUp, ebiten.KeyDown)*m.Thrust - m.V.Y*drag) * dt
	}
}

func axis(less, more ebiten.Key) (direction float64) {
	if ebiten.IsKeyPressed(less) {
		direction--
	}
	if ebiten.IsKeyPressed(more) {
		direction++
	}
	return direction
}

type bat struct {
	*Bat
	At *scene.Transform
	V  *Velocity
}

func hunt(s *scene.Scene) {
	_, prey, ok := ecs.First[moth](s.World)
	if !ok {
		return
	}
	for e, b := range ecs.Query[bat](s.World) {
		swerve := math.Sin(s.Time()*2 + float64(e.Slot()))
		sin, cos := math.Sincos(math.Atan2(prey.At.Y-b.At.Y, prey.At.X-b.At.X) + swerve)
		*b.V = Velocity{cos * b.Speed, sin * b.Speed}
	}
}

type mover struct {
	At *scene.Transform
	V  *Velocity
}

func move(s *scene.Scene) {
	dt := s.Delta()
	for _, m := range ecs.Query[mover](s.World) {
		m.At.X = math.Mod(m.At.X+m.V.X*dt+width, width)
		m.At.Y = math.Mod(m.At.Y+m.V.Y*dt+height, height)
	}
}

type spark struct {
	At *scene.Transform
	_  ecs.With[Spark]
}

func touches(a, b *scene.Transform) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) < 22 }

func eat(s *scene.Scene) {
	score := ecs.Resource[Score](s.World)
	for _, m := range ecs.Query[moth](s.World) {
		for e, food := range ecs.Query[spark](s.World) {
			if !touches(m.At, food.At) {
				continue
			}
			s.Destroy(e)
			addSpark(s)
			score.Now++
			if score.Best = max(score.Best, score.Now); score.Now%5 == 0 {
				addBat(s)
			}
		}
	}
}

// bite ends a run: the score goes, and so do all the bats but a new one.
func bite(s *scene.Scene) {
	for _, m := range ecs.Query[moth](s.World) {
		for _, b := range ecs.Query[bat](s.World) {
			if m.Stunned > 0 || !touches(m.At, b.At) {
				continue
			}
			m.Stunned, ecs.Resource[Score](s.World).Now = 2, 0
			for e := range ecs.Query[*Bat](s.World) {
				s.Destroy(e)
			}
			addBat(s)
		}
	}
}

func main() { molt.Run(Game, molt.Title("Moth"), molt.Size(width, height), molt.Assets(files)) }
