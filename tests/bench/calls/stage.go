package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/components/debug"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/components/tween"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/tests/internal/drive"
)

type (
	Velocity struct{ X, Y float64 }
	Mark     struct{}
	Score    int
	Hit      struct{ By ecs.Entity }
)

// stage is a scene of some size, with every plugin.
type stage struct {
	*scene.Scene
	runner *scene.Runner
	saves  string
	all    []ecs.Entity
	turn   int
	screen *ebiten.Image
	draw   func(*render.Frame) // is called in each frame, if set
}

var picture, tone = assets.Path("picture.png"), assets.Path("tone.mp3")

func newStage(n int, fill func(*stage)) *stage {
	saves, err := os.MkdirTemp("", "molt-calls")
	must(err)
	st := &stage{all: make([]ecs.Entity, n), saves: saves, screen: ebiten.NewImage(960, 540)}
	st.runner = scene.NewRunner(scene.Options{Files: gameFiles(), Saves: saves, Warn: warn}, game,
		func(app *scene.App) { render.Collect(app, st.submit) })
	must(st.runner.Start(1))
	st.Scene = st.runner.Scene()
	fill(st)
	return st
}

func warn(err error) {
	if err != errKnown {
		log.Print(err)
	}
}

func gameFiles() fstest.MapFS {
	read := func(path string) *fstest.MapFile {
		data, err := os.ReadFile(filepath.Join(drive.Checkout(), path))
		must(err)
		return &fstest.MapFile{Data: data}
	}
	return fstest.MapFS{"picture.png": read("examples/ember/assets/tiles.png"), "tone.mp3": read("components/testdata/tone.mp3"),
		"a.prefab.yaml": {Data: []byte("components: {Transform: {x: 1}}\nchildren: [{name: Gun}]")},
		"b.prefab.yaml": {Data: []byte("components: {Follow: {target: /Object 7}}")},
		"a.scene.yaml":  {Data: []byte("objects: [{name: Door, components: {Transform: {x: 1}}}]")}}
}

func game(app *scene.App) {
	app.Use(audio.Plugin, camera.Plugin, debug.Plugin, input.Plugin, particles.Plugin, physics.Plugin, render.Plugin,
		shape.Plugin, sprite.Plugin, text.Plugin, tilemap.Plugin, timer.Plugin, tween.Plugin, ui.Plugin)
	app.Register(Velocity{}, Mark{})
	app.Resource(Score(0))
	app.Event(Hit{})
	input.Bind(app, "left", "Left", "A")
	input.Bind(app, "right", "Right", "D")
	input.BindAxis(app, "x", "left", "right")
}

func (st *stage) submit(f *render.Frame) {
	if st.draw != nil {
		st.draw(f)
	}
}

// awaitDrawing keeps the graphics driver's work on the last frame out of the time of the next.
func (st *stage) awaitDrawing() { st.screen.At(0, 0) }

func (st *stage) close() {
	st.screen.Deallocate()
	must(os.RemoveAll(st.saves))
}

// some returns each object in turn.
func (st *stage) some() ecs.Entity {
	if st.turn++; st.turn >= len(st.all) {
		st.turn = 0
	}
	return st.all[st.turn]
}

// spread returns what fills a square with objects, 20 apart.
func spread(components ...any) func(*stage) {
	return func(st *stage) {
		st.World.SpawnBatch(st.all, append([]any{scene.Transform{}}, components...)...)
		side := int(math.Sqrt(float64(len(st.all))))
		for i, e := range st.all {
			ecs.Set(st.World, e, scene.Transform{X: float64(i % side * 20), Y: float64(i / side * 20)})
		}
	}
}

// families gives every object a name of its own, and nine of ten a parent.
func families(st *stage) {
	spread(Velocity{}, scene.Name(""), scene.Tags{"enemy"})(st)
	for i, e := range st.all {
		if ecs.Set(st.World, e, scene.Name(fmt.Sprint("Object ", i/10))); i%10 > 0 {
			ecs.Set(st.World, e, scene.Name(fmt.Sprint("Part ", i%10)))
			st.SetParent(e, st.all[i/10*10])
		}
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// keep stops the compiler from dropping a call.
//
//go:noinline
func keep[T any](T) {}

func keepBoth[A, B any](a A, _ B) { keep(a) }
