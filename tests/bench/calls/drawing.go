package main

import (
	"image/color"
	"math"

	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/reload"
	"github.com/molt-engine/molt/scene"
)

func frame(st *stage) { st.runner.Draw(st.screen) }

// frameOf draws a square of objects. Of 10,000 an eighth is on the screen, and no more of a million.
func frameOf(what string, fill func(*stage)) suite {
	return suite{fill: func(st *stage) { fill(st); st.Step(30) }, whole: []call{{"A frame of " + what, frame}}}
}

// submitting draws a frame in which something is submitted once for each object.
func submitting(name string, submit func(*render.Frame, *stage)) call {
	return call{name, func(st *stage) {
		st.draw = func(f *render.Frame) {
			for range st.all {
				submit(f, st)
			}
		}
		frame(st)
	}}
}

// outline returns a star with a point for every other object.
func outline(st *stage, depth float64) []scene.Vec {
	points := make([]scene.Vec, len(st.all))
	for i := range points {
		points[i] = scene.Heading(2 * math.Pi * float64(i) / float64(len(points))).Scale(20 - depth*float64(i%2))
	}
	return points
}

var speck = scene.Rect{W: 1, H: 1}

var drawingSuites = []suite{
	frameOf("sprites", spread(sprite.Sprite{Image: picture, Cell: scene.Vec{X: 4, Y: 4}, Look: render.Look{YSort: true}})),
	frameOf("sprites in families", func(st *stage) {
		families(st)
		for _, e := range st.all {
			ecs.Set(st.World, e, sprite.Sprite{Image: picture, Cell: scene.Vec{X: 4, Y: 4}})
		}
	}),
	frameOf("shapes", spread(shape.Shape{Radius: 3})),
	frameOf("texts", spread(text.Text{Text: "12"})),
	frameOf("emitters", spread(particles.Emitter{Rate: 5})),
	frameOf("sound sources", spread(audio.Source{Sound: audio.Sound{File: tone}, Loop: true})),
	frameOf("buttons", menu),
	{fill: spread(), each: []call{
		{"render.Image, Texture.Image, Texture.Cell", func(st *stage) {
			t := render.Textures.Get(st.Scene, picture)
			keepBoth(render.Image(st.Scene, picture) == t.Image(), t.Cell(scene.Vec{X: 4, Y: 4}, 3))
		}},
		{"A frame with render.UpTo, render.View and canvas.Screen", func(st *stage) {
			st.draw = func(*render.Frame) {
				keepBoth(canvas.Screen(st.Scene), render.View(st.Scene))
				keep(render.UpTo(st.Scene, 0))
			}
			frame(st)
		}},
		{"Surface.Image, BeforeReload, AfterReload, of 64 by 64", func(st *stage) {
			c, state := scene.Local[render.Surface](st.Scene), reload.State{}
			c.Width, c.Height = 64, 64
			keep(c.Image())
			c.BeforeReload(state)
			c.AfterReload(state)
		}},
		{"canvas.Game's Update, Draw and Layout, canvas.ReadDevices, Window.Apply and Sync", func(st *stage) {
			st.draw = nil
			g, w := canvas.Game{Loop: loop{st.runner}}, scene.Local[canvas.Window](st.Scene)
			must(g.Update())
			g.Draw(st.screen)
			keepBoth(g.Layout(960, 540))
			keep(canvas.ReadDevices(960))
			w.Apply(*st.Window())
			w.Sync(st.Window())
		}},
	}, whole: []call{
		submitting("Frame's InWorld, OnScreen, InSpace, Set, Tint, Lag, Visible and Sees", func(f *render.Frame, _ *stage) {
			f.OnScreen(ecs.Entity{}, render.Look{})
			f.InWorld(render.Look{})
			f.InSpace()
			f.Set(&render.Look{Layer: 1})
			f.Tint(color.NRGBA{R: 1, A: 1}, 1)
			keepBoth(f.Lag(), f.Sees(f.Visible()))
		}),
		submitting("Frame.Texture, Rect and Quad", func(f *render.Frame, _ *stage) {
			f.Rect(f.Texture(picture).Image(), speck, speck)
			f.Quad(f.Texture(picture).Image(), speck, speck.Corners())
		}),
		submitting("shape.Disc and Fill", func(f *render.Frame, _ *stage) { shape.Disc(f, scene.Vec{}, 1); shape.Fill(f, speck, 0) }),
		submitting("shape.Outline", func(f *render.Frame, _ *stage) { shape.Outline(f, speck, 0, 1) }),
		submitting("text.Write", func(f *render.Frame, _ *stage) { text.Write(f, ".", text.Style{Size: 4}, scene.Vec{}, scene.Vec{}) }),
		{"shape.Path, of a point for each", func(st *stage) {
			st.draw = func(f *render.Frame) { shape.Path(f, outline(st, 0), 1, true) }
			frame(st)
		}},
		{"shape.Polygon, round, of a point for each", func(st *stage) {
			st.draw = func(f *render.Frame) { shape.Polygon(f, outline(st, 0)) }
			frame(st)
		}},
		{"shape.Polygon, toothed, of a point for each", func(st *stage) {
			st.draw = func(f *render.Frame) { shape.Polygon(f, outline(st, 200/float64(len(st.all)))) }
			frame(st)
		}},
	}},
}

type loop struct{ *scene.Runner }

func (l loop) Update(scene.Devices) { l.Scene().Step(1) }
func (l loop) Done() bool           { return false }
