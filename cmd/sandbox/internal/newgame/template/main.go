// A first molt game: steer with the arrow keys and collect the coins.
//
// Run "go tool sandbox run" in this folder, change anything below, and save.
package main

import (
	"fmt"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

const width, height = 640, 360

type Player struct{ Coins int }

type Coin struct{}

type Disc struct {
	Radius float64
	Color  color.RGBA
}

// Game describes the game. It runs in every process, and in each test.
func Game(app *scene.App) {
	app.Register(Player{}, Coin{}, Disc{})
	app.Add(scene.Start, spawn)
	app.Add(scene.Update, steer, collect)
	app.Add(scene.Draw, draw)
}

func spawn(s *scene.Scene) {
	s.Spawn(scene.Name("Player"), Player{}, scene.Transform{X: width / 2, Y: height / 2}, Disc{14, color.RGBA{120, 200, 255, 255}})
	for range 8 {
		s.Spawn(Coin{}, somewhere(s), Disc{6, color.RGBA{255, 210, 90, 255}})
	}
}

func somewhere(s *scene.Scene) scene.Transform {
	return scene.Transform{X: s.Rand().Float64() * width, Y: s.Rand().Float64() * height}
}

type player struct {
	*Player
	At   *scene.Transform
	Disc *Disc
}

func steer(s *scene.Scene) {
	const speed = 200 // Try 600, and save.
	for _, p := range ecs.Query[player](s.World) {
		p.At.X += axis(ebiten.KeyLeft, ebiten.KeyRight) * speed * s.Delta()
		p.At.Y += axis(ebiten.KeyUp, ebiten.KeyDown) * speed * s.Delta()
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

type coin struct {
	At *scene.Transform
	_  ecs.With[Coin]
}

func collect(s *scene.Scene) {
	for _, p := range ecs.Query[player](s.World) {
		for _, c := range ecs.Query[coin](s.World) {
			if math.Hypot(c.At.X-p.At.X, c.At.Y-p.At.Y) < p.Disc.Radius {
				p.Coins++
				*c.At = somewhere(s)
			}
		}
	}
}

type shape struct {
	*Disc
	At *scene.Transform
}

func draw(s *scene.Scene) {
	screen := canvas.Screen(s)
	screen.Fill(color.RGBA{22, 24, 34, 255})
	for _, d := range ecs.Query[shape](s.World) {
		vector.FillCircle(screen, float32(d.At.X), float32(d.At.Y), float32(d.Radius), d.Color, true)
	}
	for _, p := range ecs.Query[*Player](s.World) {
		ebitenutil.DebugPrint(screen, fmt.Sprint("Coins: ", p.Coins))
	}
}

func main() { molt.Run(Game, molt.Title("My game"), molt.Size(width, height)) }
