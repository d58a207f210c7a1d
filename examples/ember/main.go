// Ember is a platformer: carry the last flame through three levels, and light the beacon at the end of each.
//
// Its levels are text in assets. Type a gem or an enemy into one while the game runs.
package main

import (
	"embed"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/components/tween"
	"github.com/molt-engine/molt/examples/menus"
	"github.com/molt-engine/molt/scene"
)

//go:embed assets
var files embed.FS

func Game(app *scene.App) {
	app.Use(sprite.Plugin, shape.Plugin, text.Plugin, tilemap.Plugin, particles.Plugin, physics.Plugin, timer.Plugin, tween.Plugin, menus.Plugin)
	input.Bind(app, "left", "Left", "A", "PadLeft", "StickLeft")
	input.Bind(app, "right", "Right", "D", "PadRight", "StickRight")
	input.Bind(app, "down", "Down", "S", "PadDown", "StickDown")
	input.Bind(app, "jump", "Space", "Up", "W", "PadA")
	input.BindAxis(app, "run", "left", "right")

	app.Register(Hero{}, Level{}, Gem{}, Checkpoint{}, Beacon{}, Spring{}, Hazard{}, Walker{}, Parallax{}, Scoreboard{})
	app.Resource(Progress{}, menus.Menus{Screen: menus.Title, Title: "Ember", Tagline: "Run with the arrow keys. Jump, and jump again, with Space.",
		Actions: []string{"left", "right", "down", "jump"}})
	app.Open(firstLevel)
	app.Add(scene.Start, begin)
	app.Add(scene.Update, followMenus, populate).WhilePaused()
	app.Add(scene.Update, run, jump, walk, touch, leaveLevel)
	app.Add(scene.Late, fall, animate, showScore)
	app.Add(scene.Late, drift).WhilePaused().Last()
}

func play(s *scene.Scene, sound string, pitch float64) {
	audio.Play(s, audio.Sound{File: assets.Path("assets/" + sound + ".wav"), Pitch: scene.Times(pitch)})
}

func main() { molt.Run(Game, molt.Title("Ember"), molt.Assets(files)) }
