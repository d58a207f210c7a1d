package main

import (
	"context"
	"strings"
	"testing/fstest"

	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/components/tween"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

type Glow struct{ render.Look }

// valueSuites is the calls that see no objects.
var valueSuites = []suite{{fill: spread(), each: []call{
	{"ecs.NewWorld, its three Registers, and adding observers", func(*stage) {
		w := ecs.NewWorld()
		w.Register(Mark{})
		w.RegisterResource(Score(0))
		w.RegisterEvent(Hit{})
		ecs.OnAdd(w, func(ecs.Entity, *Mark) {})
		ecs.OnRemove(w, func(ecs.Entity, *Mark) {})
		w.OnSettled(func() {})
	}},
	{"scene.NewRunner with every plugin, all of App, and Runner.Start", func(*stage) {
		must(scene.NewRunner(scene.Options{}, game, func(app *scene.App) {
			app.Add(scene.Late, func(*scene.Scene) {}).When(scene.InState(Score(1))).WhilePaused().Last()
			app.Require(Mark{}, Velocity{})
			app.Mount(fstest.MapFS{})
			app.Open("")
			app.Seed(1)
			app.TickRate(60)
			app.Renamed("Speed", Velocity{})
			app.Go(func(context.Context) {})
			render.Add(app, func(*render.Frame, *Glow) {}, nil)
		}).Start(1))
	}},
	{"All of Entity", func(st *stage) { e := st.some(); keep(e.IsZero() || e.Slot() == len(e.String())) }},
	{"All of Vec", func(st *stage) {
		v := scene.Heading(float64(st.turn))
		keep(v.Add(v).Sub(v).Mul(v).Scale(v.Len()).Unit().Lerp(v, v.Dot(v)).Angle())
	}},
	{"All of Rect", func(st *stage) {
		r := scene.Around(scene.Vec{}, scene.Vec{X: float64(st.turn)}).Grow(1)
		keepBoth(r.Union(r).Overlaps(r) && r.Contains(r.Centre().Add(r.Min()).Add(r.Max()).Add(r.Size())), r.Corners())
	}},
	{"All of Transform and Matrix", func(st *stage) {
		t := scene.At(scene.Vec{X: float64(st.turn)})
		t.Move(t.Pos())
		m, _ := t.Matrix().Inverse()
		keepBoth(m.Mul(m).Transform(), m.Bounds(speck).Contains(m.Point(m.Pos()).Scale(m.Scale())))
		keepBoth(m.Apply(1, 2))
	}},
	{"All of Factor", func(*stage) { f := scene.Times(2); must(f.UnmarshalText([]byte(f.String()))); keep(f.Float()) }},
	{"All of Window", func(st *stage) { w := scene.DefaultWindow(); w.Merge(w, *st.Window()); keep(w.Screen()) }},
	{"canvas.Control", func(*stage) { keepBoth(canvas.Control("PadA")) }},
	{"Body.Push, Animation.Restart, Emitter.Count, Ease.At, ui.DefaultTheme", func(st *stage) {
		new(physics.Body).Push(scene.Vec{X: 1})
		new(sprite.Animation).Restart("run")
		keepBoth(new(particles.Emitter).Count(), tween.Bounce.At(1/float64(st.turn+2)))
		keep(ui.DefaultTheme())
	}},
	{"Grid.At, Set and Size, TileMap.Bounds, Rect and CellAt", func(st *stage) {
		m := scene.Local[tilemap.TileMap](st.Scene)
		if width, _ := m.Grid.Size(); width == 0 {
			m.Cell, m.Grid = scene.Vec{X: 1, Y: 1}, tilemap.NewGrid(100, len(st.all)/100)
		}
		x, y := m.CellAt(m.Rect(3, 0).Union(m.Bounds()).Centre())
		m.Grid.Set(x, y, m.Grid.At(y, x))
	}},
}, whole: []call{
	{"tilemap.Rows, Grid.Find and Grid.String, of a cell for each", func(st *stage) {
		g := tilemap.Rows(strings.Split(strings.Repeat(strings.Repeat("#", 100)+" ", len(st.all)/100), " ")...)
		for x := range g.Find('#') {
			keep(x)
		}
		keep(g.String())
	}},
}}}
