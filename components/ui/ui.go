// Package ui makes menus of objects: labels, buttons and sliders, in stacks, anchored to the screen.
// They work by mouse, touch, keys and gamepad, and while the scene is paused.
//
// An object with an [Anchor] is the top of a menu. Show and hide any part with SetEnabled.
// Systems learn what the player does from [Clicked] and [Changed], by the objects' names.
package ui

import (
	"image/color"

	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// The actions that menus use. A game can bind them again, after the plugin.
const (
	Up     = "ui.up"
	Down   = "ui.down"
	Left   = "ui.left"
	Right  = "ui.right"
	Accept = "ui.accept"
	Back   = "ui.back" // for the game to act on
	Click  = "ui.click"
)

// Plugin adds the components, the events and the resources [Theme] and [Focus].
func Plugin(app *scene.App) {
	input.Bind(app, Up, "Up", "W", "PadUp", "StickUp")
	input.Bind(app, Down, "Down", "S", "PadDown", "StickDown")
	input.Bind(app, Left, "Left", "A", "PadLeft", "StickLeft")
	input.Bind(app, Right, "Right", "D", "PadRight", "StickRight")
	input.Bind(app, Accept, "Enter", "Space", "PadA")
	input.Bind(app, Back, "Escape", "PadB")
	input.Bind(app, Click, "MouseLeft", "Touch")
	app.Register(Anchor{}, Stack{Gap: 8}, Label{}, Button{}, Slider{Max: 1})
	app.Resource(DefaultTheme(), Focus{})
	app.Event(Clicked{}, Changed{})
	app.Add(scene.Input, interact)
	render.Collect(app, draw)
}

// Anchor places its object on the screen. Of the menus that have something to press, only that of the highest layer responds.
type Anchor struct {
	At     scene.Vec // [0, 0] is in the screen's top left corner, [0.5, 0.5] at its middle, and [1, 1] in its bottom right corner
	Offset scene.Vec
	Layer  int         // within the HUD
	Shade  color.NRGBA // covers the screen behind it
}

// Stack lays its children out in a column, in which all are as wide as the widest, or in a row.
type Stack struct {
	Row          bool
	Gap, Padding float64
	Width        float64     // the least
	Color        color.NRGBA // of the panel behind them; zero is none
}

// Label is a text, centred in its place.
type Label struct {
	Text string
	text.Style
	Color color.NRGBA // zero is the theme's
}

// Button sends [Clicked].
type Button struct {
	Text     string
	Disabled bool
}

// Slider is a number that the player can change. It sends [Changed].
type Slider struct {
	Text            string
	Value, Min, Max float64
	Step            float64 // zero is a twentieth of the range
}

// Clicked is sent for a button.
type Clicked struct {
	Entity ecs.Entity
	Name   string
}

// Changed is sent for a slider.
type Changed struct {
	Entity ecs.Entity
	Name   string
	Value  float64
}

// Theme is the resource that says how menus look. To change it, declare it again after the plugin.
type Theme struct {
	text.Style
	Text, Face, Accent, OnAccent color.NRGBA
	Radius                       float64
	Padding                      scene.Vec // within a button
}

// DefaultTheme returns the theme that the plugin declares.
func DefaultTheme() Theme {
	return Theme{Style: text.Style{Size: 20}, Radius: 8, Padding: scene.Vec{X: 20, Y: 8},
		Text: color.NRGBA{236, 238, 245, 255}, Face: color.NRGBA{52, 57, 76, 255}, Accent: color.NRGBA{255, 200, 87, 255}, OnAccent: color.NRGBA{28, 26, 36, 255}}
}

// Focus is the resource that says which button or slider the keys work on.
type Focus struct {
	Entity ecs.Entity
	Locked bool // menus do not respond, as while waiting for a key to bind

	pressed ecs.Entity // on which the pointer went down
}
