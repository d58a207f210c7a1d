// A first molt game: steer with the arrow keys and collect the coins.
//
// Run "go tool sandbox run" in this folder, change anything below or in assets, and save.
package main

import (
	"embed"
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

const coinPrefab = "assets/coin.prefab.yaml"

//go:embed assets
var files embed.FS

type Player struct {
	Speed float64
	Score int
}

type Coin struct{ Worth int }

type Disc struct {
	Radius float64
	Color  color.RGBA
}

// Game describes the game. It runs in every process, and in each test.
func Game(app *scene.App) {
	app.Register(Player{}, Coin{}, Disc{})
	app.Open("assets/main.scene.yaml")
	app.Add(scene.Update, steer, collect)
	app.Add(scene.Draw, draw)
}

type player struct {
	*Player
	At   *scene.Transform
	Disc *Disc
}

func steer(s *scene.Scene) {
	for _, p := range ecs.Query[player](s.World) {
		p.At.X += axis(ebiten.KeyLeft, ebiten.KeyRight) * p.Speed * s.Delta()
		p.At.Y += axis(ebiten.KeyUp, ebiten.KeyDown) * p.Speed * s.Delta()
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
	*Coin
	At *scene.Transform
}

func collect(s *scene.Scene) {
	for _, p := range ecs.Query[player](s.World) {
		for e, c := range ecs.Query[coin](s.World) {
			if math.Hypot(c.At.X-p.At.X, c.At.Y-p.At.Y) < p.Disc.Radius {
				p.Score += c.Worth
				s.Destroy(e)
				s.SpawnPrefab(coinPrefab, scene.Transform{X: s.Rand().Float64() * width, Y: s.Rand().Float64() * height})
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
		ebitenutil.DebugPrint(screen, fmt.Sprint("Score: ", p.Score))
	}
}

func main() { molt.Run(Game, molt.Title("My game"), molt.Size(width, height), molt.Assets(files)) }
