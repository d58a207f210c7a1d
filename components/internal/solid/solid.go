// Package solid lets physics meet tile maps without either linking the other.
package solid

import (
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Block is a rectangle of solid tiles, in the world.
type Block struct {
	scene.Rect
	Map    ecs.Entity
	OneWay bool
}

// Tiles is a scene.Local.
type Tiles struct {
	Find func(s *scene.Scene, into []Block, near scene.Rect) []Block // nil without tile maps
}

// Append appends the blocks that touch a rectangle. They reach a tile past it, so that their ends are not taken for corners.
func (t *Tiles) Append(s *scene.Scene, into []Block, near scene.Rect) []Block {
	if t.Find == nil {
		return into
	}
	return t.Find(s, into, near)
}
