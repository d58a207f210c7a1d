// Package scenestate says what a scene's snapshots consist of, for the sandbox, save files and the test kit alike.
package scenestate

import (
	"errors"
	"reflect"

	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/scene"
)

// Config returns the configuration for a scene's world.
func Config(r *scene.Runner) snapshot.Config {
	renamed := map[string]reflect.Type{}
	for old, now := range r.Renamed() {
		renamed[old] = reflect.TypeOf(now)
	}
	warn := r.Options().Warn
	return snapshot.Config{World: r.Scene().World, Anchors: []any{r.Scene(), r.App()}, Renamed: renamed,
		FromFiles: r.FromFiles, Warn: func(text string) { warn(errors.New(text)) }}
}
