// This prints the median nanoseconds and allocations that each way of drawing takes in a frame.
package main

import (
	"fmt"
	"image"
	"image/color"
	"runtime"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/scene"
)

const count, rounds = 50_000, 41

var sheet = assets.Path("sheet.png")

func place(i int) scene.Transform {
	return scene.Transform{X: float64(i * 7 % 640), Y: float64(i * 13 % 360)}
}

func newScene(fill func(*scene.Scene)) *scene.Runner {
	r := scene.NewRunner(scene.Options{}, sprite.Plugin, tilemap.Plugin)
	r.Start(1)
	fill(r.Scene())
	return r
}

func sprites(shift float64) func(*ebiten.Image) {
	r := newScene(func(s *scene.Scene) {
		for i := range count {
			at := place(i)
			at.X += shift
			s.Spawn(at, sprite.Sprite{Image: sheet, Cell: scene.Vec{X: 2, Y: 2}, Frame: i % 4, Look: render.Look{Color: color.NRGBA{200, 100, 50, 255}}})
		}
	})
	return func(screen *ebiten.Image) { r.Draw(screen) }
}

func tiles(side int) func(*ebiten.Image) {
	r := newScene(func(s *scene.Scene) {
		s.Spawn(tilemap.TileMap{Image: sheet, Cell: scene.Vec{X: 16, Y: 16}, Grid: tilemap.NewGrid(side, side), Legend: map[tilemap.Symbol]tilemap.Tile{tilemap.Empty: {}}})
	})
	return func(screen *ebiten.Image) { r.Draw(screen) }
}

func drawImageLoop() func(*ebiten.Image) {
	whole := ebiten.NewImage(16, 16)
	var cells [4]*ebiten.Image
	for i := range cells {
		cells[i] = whole.SubImage(image.Rect(2*i, 0, 2*i+2, 2)).(*ebiten.Image)
	}
	places := make([]scene.Transform, count)
	for i := range places {
		places[i] = place(i)
	}
	return func(screen *ebiten.Image) {
		var options ebiten.DrawImageOptions
		options.ColorScale.Scale(0.8, 0.4, 0.2, 1)
		for i, at := range places {
			options.GeoM.Reset()
			options.GeoM.Translate(at.X-1, at.Y-1)
			screen.DrawImage(cells[i%4], &options)
		}
	}
}

type game struct {
	ways          []func(*ebiten.Image)
	times, allocs [5][]int64
	frame         int
}

func (g *game) Layout(int, int) (int, int) { return 960, 540 }

func (g *game) Update() error {
	if g.frame < rounds*len(g.ways) {
		return nil
	}
	for i := range g.ways {
		fmt.Println(slices.Sorted(slices.Values(g.times[i]))[rounds/2], slices.Sorted(slices.Values(g.allocs[i]))[rounds/2])
	}
	return ebiten.Termination
}

func (g *game) Draw(screen *ebiten.Image) {
	var before, after runtime.MemStats
	i := g.frame % len(g.ways)
	time.Sleep(60 * time.Millisecond) // for the software renderer to finish the last frame
	runtime.ReadMemStats(&before)
	start := time.Now()
	g.ways[i](screen)
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	g.times[i], g.allocs[i], g.frame = append(g.times[i], int64(took)), append(g.allocs[i], int64(after.Mallocs-before.Mallocs)), g.frame+1
}

func main() {
	if err := ebiten.RunGame(&game{ways: []func(*ebiten.Image){sprites(0), drawImageLoop(), sprites(5000), tiles(4000), tiles(61)}}); err != nil {
		panic(err)
	}
}
