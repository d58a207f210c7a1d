// Package render sorts what the drawing plugins submit, and draws it in few calls.
//
//   - On anything drawn: [Look], [HUD], [Material].
//   - Draw with Ebitengine between layers: [UpTo], [View], [Image]. Draw off the screen: [Surface].
//   - Write a drawing plugin: [Add], [Collect], [Frame].
package render

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/probe"
	"github.com/molt-engine/molt/scene"
)

// Plugin is used by those that draw.
func Plugin(app *scene.App) {
	app.Use(camera.Plugin)
	app.Register(HUD{}, Material{}, Background{})
	app.Add(scene.Input, func(s *scene.Scene) { scene.Local[Frame](s).smoothing.ticks++ })
	app.Add(scene.Draw, fillBackground)
	app.Add(scene.Draw, finish).Last()
	p := scene.Local[probe.Probe](app)
	p.Pick, p.OnScreen = pick, onScreen
	add[Surface](app, drawSurface, nil)
}

// Look is the part of every drawn component that says where in the order it goes, and in what colour.
type Look struct {
	Layer    int          // a higher one covers a lower
	YSort    bool         // within the layer, it covers what is further up the world, and all that is not sorted
	Color    color.NRGBA  // of a shape or a text, or the tint of an image; zero is white
	Alpha    scene.Factor `range:"0,1"`
	Additive bool         // it adds its light to what is behind it
	Hidden   bool
}

func (l *Look) look() *Look { return l }

// HUD puts an object and all below it on the screen, above the world and whatever the camera does.
type HUD struct {
	Anchor scene.Vec // where its Transform counts from: [0, 0] is the screen's top left, and [1, 1] its bottom right
}

// Background, on any object, is the colour behind everything.
type Background struct{ Color color.NRGBA }

func fillBackground(s *scene.Scene) {
	if _, b, ok := ecs.First[*Background](s.World); ok {
		canvas.Screen(s).Fill(b.Color)
	}
}

// Layers for [UpTo].
const (
	HUDLayer = 1 << 29      // layer 0 of the HUD
	AllWorld = HUDLayer / 2 // above the world, and below the HUD
	All      = math.MaxInt32
)

// UpTo draws all that is below a layer, and returns the screen. So what a Draw system draws next goes between layers.
// One that does not call it draws behind them all.
func UpTo(s *scene.Scene, layer int) *ebiten.Image {
	screen, f := canvas.Screen(s), collected(s)
	f.queue.draw(s, screen, layer)
	return screen
}

func finish(s *scene.Scene) { UpTo(s, All) }

// View returns what takes the world to the screen in this frame, for Ebitengine's options.
func View(s *scene.Scene) (g ebiten.GeoM) {
	m := collected(s).view
	for i, element := range [...]float64{m.A, m.B, m.X, m.C, m.D, m.Y} {
		g.SetElement(i/3, i%3, element)
	}
	return g
}

// Collect has a function called once a frame, to submit what it wants drawn.
func Collect(app *scene.App, submit func(*Frame)) {
	app.Use(Plugin)
	f := scene.Local[Frame](app)
	f.collectors = append(f.collectors, submit)
}

// Drawable is a pointer to a struct that embeds a [Look].
type Drawable[T any] interface {
	*T
	look() *Look
}

// Add registers a component that is drawn. The frame that draw gets has been set to the object's place and look.
// reach, if not nil, returns how far from its object's origin a component can draw, so that one off the screen is not even placed.
func Add[T any, P Drawable[T]](app *scene.App, draw func(*Frame, *T), reach func(*Frame, *T) float64) {
	app.Use(Plugin)
	add[T, P](app, draw, reach)
}

func add[T any, P Drawable[T]](app *scene.App, draw func(*Frame, *T), reach func(*Frame, *T) float64) {
	var zero T
	app.Register(zero)
	app.Require(zero, scene.Transform{})
	type drawn struct {
		_ ecs.With[T]
		_ ecs.With[scene.Transform]
	}
	f := scene.Local[Frame](app)
	f.collectors = append(f.collectors, func(f *Frame) {
		for c := range ecs.Chunks[drawn](f.Scene.World) {
			components, places := ecs.Column[T](c), ecs.Column[scene.Transform](c)
			materials, inTrees := ecs.Column[Material](c), scene.InTrees(c)
			culls := reach != nil && !inTrees && ecs.Column[HUD](c) == nil
			for i, e := range c.Entities() {
				if t := &places[i]; culls {
					beyond := f.beyond(t)
					if beyond > 0 && beyond > reach(f, &components[i])*max(math.Abs(t.ScaleX.Float()), math.Abs(t.ScaleY.Float())) {
						continue
					}
				}
				if look := P(&components[i]).look(); !look.Hidden {
					if f.place(e, &places[i], inTrees, look); materials != nil {
						f.brush.material = &materials[i]
					}
					draw(f, &components[i])
				}
			}
		}
	})
}
