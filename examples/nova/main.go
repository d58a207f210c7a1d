// Nova is a shooter: eight hives keep 20,000 drones alive. Cut through the swarms, and burst the hives.
package main

import (
	"embed"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/components/tween"
	"github.com/molt-engine/molt/examples/menus"
	"github.com/molt-engine/molt/scene"
)

//go:embed assets
var files embed.FS

const arena = "assets/arena.scene.yaml"

func Game(app *scene.App) {
	app.Use(sprite.Plugin, shape.Plugin, text.Plugin, particles.Plugin, timer.Plugin, tween.Plugin, menus.Plugin)
	input.Bind(app, "left", "A", "Left", "StickLeft")
	input.Bind(app, "right", "D", "Right", "StickRight")
	input.Bind(app, "up", "W", "Up", "StickUp")
	input.Bind(app, "down", "S", "Down", "StickDown")
	input.Bind(app, "nova", "Space", "MouseRight", "PadA")
	input.Bind(app, "aim", "MouseLeft", "Touch")
	input.BindAxis(app, "x", "left", "right")
	input.BindAxis(app, "y", "up", "down")

	app.Register(Ship{}, Bolt{}, Wave{}, Hive{}, Drone{}, Dashboard{}, Offer{})
	app.Resource(Round{}, menus.Menus{Screen: menus.Title, Title: "Nova", Tagline: "Fly with WASD. Guns aim themselves, or hold the mouse. Space is a nova.",
		Actions: []string{"left", "right", "up", "down", "nova"}})
	app.Open(arena)
	app.Add(scene.Start, begin)
	app.Add(scene.Update, followMenus, takeOffer).WhilePaused()
	app.Add(scene.Update, breed, index, swarm, fly, shoot, moveBolts, spreadWaves, ram)
	app.Add(scene.Late, offerUpgrades, judge, showDashboard)
}

func play(s *scene.Scene, sound string, volume float64) {
	audio.Play(s, audio.Sound{File: assets.Path("assets/" + sound + ".wav"), Volume: scene.Times(volume), Pitch: scene.Times(0.9 + 0.2*s.Rand().Float64())})
}

func main() { molt.Run(Game, molt.Title("Nova"), molt.Assets(files)) }
