//go:build !moltrelease

package molt

import "github.com/molt-engine/molt/scene"

func runAsBuilt(game func(*scene.App), o scene.Options) error { return run(game, o) }
