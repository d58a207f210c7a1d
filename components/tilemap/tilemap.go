// Package tilemap draws grids of tiles, some of which are solid to package physics.
package tilemap

import (
	"math"
	"slices"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/internal/solid"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [TileMap].
func Plugin(app *scene.App) {
	render.Add(app, draw, nil)
	scene.Local[solid.Tiles](app).Find = appendBlocks
}

// TileMap has its top left corner at its object. To physics it can be moved and scaled, but not turned.
type TileMap struct {
	render.Look
	Image  assets.Handle // a sheet
	Cell   scene.Vec     // the size of a tile, in the sheet and in the world
	Legend map[Symbol]Tile
	Grid   Grid // a symbol that is not in the legend is no tile, and can mark a place for the game
}

// Tile is what a symbol means.
type Tile struct {
	Frame  int // of the sheet
	Solid  bool
	OneWay bool // it can only be stood on

	// Joined makes it the first of 16 frames. To choose one, add 1, 2, 4 and 8 for a
	// neighbour with the same symbol above, to the right, below and to the left.
	Joined bool
}

// Bounds returns the map's rectangle, in its object's coordinates.
func (m *TileMap) Bounds() scene.Rect {
	width, height := m.Grid.Size()
	return scene.Rect{W: float64(width) * m.Cell.X, H: float64(height) * m.Cell.Y}
}

// Rect returns a cell's rectangle, in the object's coordinates.
func (m *TileMap) Rect(x, y int) scene.Rect {
	return scene.Rect{X: float64(x) * m.Cell.X, Y: float64(y) * m.Cell.Y, W: m.Cell.X, H: m.Cell.Y}
}

// CellAt returns the column and row at a point in the object's coordinates.
func (m *TileMap) CellAt(p scene.Vec) (x, y int) {
	whole := func(f float64) int { return int(min(max(math.Floor(f), -MaxCells), MaxCells)) }
	return whole(p.X / m.Cell.X), whole(p.Y / m.Cell.Y)
}

// span returns the first and last cells of the grid that a rectangle touches, with a margin of cells.
func (m *TileMap) span(r scene.Rect, margin int) (x0, y0, x1, y1 int) {
	if !(m.Cell.X > 0 && m.Cell.Y > 0) || math.IsNaN(r.X+r.Y+r.W+r.H) {
		return 0, 0, -1, -1
	}
	width, height := m.Grid.Size()
	x0, y0 = m.CellAt(r.Min())
	x1, y1 = m.CellAt(r.Max())
	return max(x0-margin, 0), max(y0-margin, 0), min(x1+margin, width-1), min(y1+margin, height-1)
}

// legend spares a row of like tiles the lookups.
type legend struct {
	of     *TileMap
	symbol Symbol
	tile   Tile
	known  bool
}

func (l *legend) at(x, y int) (Tile, bool) {
	if s := l.of.Grid.At(x, y); s != l.symbol {
		l.symbol = s
		l.tile, l.known = l.of.Legend[s]
	}
	return l.tile, l.known
}

func draw(f *render.Frame, m *TileMap) {
	texture, tiles := f.Texture(m.Image), legend{of: m}
	x0, y0, x1, y1 := m.span(f.Visible(), 0)
	for y := y0; y <= y1 && texture != nil; y++ {
		for x := x0; x <= x1; x++ {
			if tile, known := tiles.at(x, y); known {
				f.Rect(texture.Image(), texture.Cell(m.Cell, m.frame(tile, x, y)), m.Rect(x, y))
			}
		}
	}
}

func (m *TileMap) frame(tile Tile, x, y int) int {
	for bit, d := range [4][2]int{{0, -1}, {1, 0}, {0, 1}, {-1, 0}} {
		if tile.Joined && (!m.Grid.has(x+d[0], y+d[1]) && bit > 0 || m.Grid.At(x+d[0], y+d[1]) == m.Grid.At(x, y)) {
			tile.Frame += 1 << bit
		}
	}
	return tile.Frame
}

func appendBlocks(s *scene.Scene, blocks []solid.Block, near scene.Rect) []solid.Block {
	for e, m := range ecs.Query[*TileMap](s.World) {
		place := s.WorldTransform(e)
		if inverse, ok := place.Inverse(); ok {
			first := len(blocks)
			blocks = m.appendBlocks(blocks, inverse.Bounds(near))
			for i := first; i < len(blocks); i++ {
				blocks[i].Map, blocks[i].Rect = e, place.Bounds(blocks[i].Rect)
			}
		}
	}
	return blocks
}

// appendBlocks joins tiles into rows, and like rows into walls, so that nothing catches on a seam.
func (m *TileMap) appendBlocks(blocks []solid.Block, near scene.Rect) []solid.Block {
	tiles, first := legend{of: m}, len(blocks)
	x0, y0, x1, y1 := m.span(near, 1)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			tile, _ := tiles.at(x, y)
			if !tile.Solid && !tile.OneWay {
				continue
			}
			b := solid.Block{Rect: m.Rect(x, y), OneWay: tile.OneWay}
			for ; x < x1; x++ {
				if next, _ := tiles.at(x+1, y); next.Solid != tile.Solid || next.OneWay != tile.OneWay {
					break
				}
				b.W += m.Cell.X
			}
			isAbove := func(o solid.Block) bool { return o.X == b.X && o.W == b.W && o.Y+o.H == b.Y && !o.OneWay && !b.OneWay }
			recent := max(first, len(blocks)-(x1-x0+1))
			if i := slices.IndexFunc(blocks[recent:], isAbove); i >= 0 {
				blocks[recent+i].H += b.H
			} else {
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}
