package tilemap_test

import (
	"fmt"

	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/scene"
)

func ExampleTileMap() {
	m := tilemap.TileMap{Cell: scene.Vec{X: 16, Y: 16}, Legend: map[tilemap.Symbol]tilemap.Tile{'#': {Solid: true}}, Grid: tilemap.Rows(
		"  P ",
		"####",
	)}
	for x, y := range m.Grid.Find('P') {
		fmt.Println("the player starts at", m.Rect(x, y).Centre())
	}
	// Output: the player starts at {40 8}
}
