// A first molt game: steer with the arrow keys and collect the coins.
//
// Run "go tool sandbox run" in this folder, change anything below or in assets, and save.
package main

import (
	"embed"
	"fmt"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

const width, height = 960, 540

const coinPrefab = "assets/coin.prefab.yaml"

//go:embed assets
var files embed.FS

type Player struct {
	Speed float64 `range:"0,1000"`
	Score int
	Label ecs.Entity // shows the score
}

type Coin struct{ Worth int }

// Game describes the game. It runs in every process, and in each test.
func Game(app *scene.App) {
	app.Use(shape.Plugin, text.Plugin)
	input.Bind(app, "left", "Left", "A", "StickLeft")
	input.Bind(app, "right", "Right", "D", "StickRight")
	input.Bind(app, "up", "Up", "W", "StickUp")
	input.Bind(app, "down", "Down", "S", "StickDown")
	input.BindAxis(app, "x", "left", "right")
	input.BindAxis(app, "y", "up", "down")
	app.Register(Player{}, Coin{})
	app.Open("assets/main.scene.yaml")
	app.Add(scene.Update, steer, collect)
}

type player struct {
	*Player
	At    *scene.Transform
	Shape *shape.Shape
}

func steer(s *scene.Scene) {
	for _, p := range ecs.Query[player](s.World) {
		p.At.Move(input.Vector(s, "x", "y").Scale(p.Speed * s.Delta()))
	}
}

type coin struct {
	*Coin
	At *scene.Transform
}

func collect(s *scene.Scene) {
	for _, p := range ecs.Query[player](s.World) {
		for e, c := range ecs.Query[coin](s.World) {
			if c.At.Pos().Sub(p.At.Pos()).Len() < p.Shape.Radius {
				p.Score += c.Worth
				s.Destroy(e)
				s.SpawnPrefab(coinPrefab, scene.Transform{X: s.Rand().Float64() * width, Y: s.Rand().Float64() * height})
			}
		}
		if label := ecs.Get[text.Text](s.World, p.Label); label != nil {
			label.Text = fmt.Sprint("Score: ", p.Score)
		}
	}
}

func main() { molt.Run(Game, molt.Title("My game"), molt.Size(width, height), molt.Assets(files)) }
