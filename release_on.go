//go:build moltrelease

package molt

import (
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/release"
	"github.com/molt-engine/molt/scene"
)

// Packed is for the code that "sandbox build" generates: a zip archive of the game's files.
var Packed string

func runAsBuilt(game func(*scene.App), o scene.Options) error {
	var log release.Log
	if folder, err := files.InConfig(files.SaveFolder(o.Saves)); err == nil {
		log = release.OpenLog(folder)
	}
	packed, err := release.Open(Packed)
	if o.Files == nil {
		o.Files = packed
	}
	if err == nil {
		err = run(func(app *scene.App) { app.Mount(packed); app.Use(game) }, o)
	}
	log.Close(err) // not deferred, since a panic must still find it open
	return err
}
