// Package molt is the front door of a 2D scene framework in which saving a file changes the running game.
//
// A game is a function that describes it to a [scene.App], and a main that calls [Run]:
//
//	func Game(app *scene.App) {
//		app.Register(Velocity{})
//		app.Add(scene.Update, move)
//	}
//
//	func main() { molt.Run(Game, molt.Title("Moth")) }
//
// Under "go run" that is an ordinary Ebitengine game. Under "sandbox run" it reloads on every save.
package molt

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/molt-engine/molt/scene"
)

// Option is a setting for [Run].
type Option func(*scene.Options)

// Title sets the window's title.
func Title(title string) Option { return func(o *scene.Options) { o.Window.Title = title } }

// Size sets the size of the screen that the game draws on, and that of the window at first. It is 960 by 540 by default.
func Size(width, height int) Option {
	return func(o *scene.Options) {
		o.Window.Width, o.Window.Height, o.Window.ScreenWidth, o.Window.ScreenHeight = width, height, width, height
	}
}

// Assets gives a game that is built with "go build" its files, usually an embed.FS. Without it they are read from
// the working directory. "sandbox build" needs none.
// The sandbox always reads the game's folder, so that edits show.
func Assets(files fs.FS) Option { return func(o *scene.Options) { o.Files = files } }

// Saves names the folder of the game's save files, within the user's configuration folder.
// It is the import path of the main package by default.
func Saves(folder string) Option { return func(o *scene.Options) { o.Saves = folder } }

// Run plays a game until its window is closed or it calls [scene.Scene.Quit].
// If the game cannot run, Run prints why and exits with status 1. Call it from main.
//
//go:noinline
func Run(game func(*scene.App), options ...Option) {
	o := scene.Options{Window: scene.DefaultWindow()}
	for _, option := range options {
		option(&o)
	}
	if err := runAsBuilt(game, o); err != nil {
		fmt.Fprintln(os.Stderr, "molt:", err)
		os.Exit(1)
	}
}
