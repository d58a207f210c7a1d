package main

import (
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/tests/bench/measure"
)

func newScene(games ...func(*scene.App)) *scene.Scene {
	r := scene.NewRunner(scene.Options{}, games...)
	if err := r.Start(1); err != nil {
		log.Fatal(err)
	}
	return r.Scene()
}

type Spinner struct{ Angle, Speed float64 }

func (p *Spinner) OnUpdate(*scene.Scene, ecs.Entity) { p.Angle += p.Speed }

func scenes(b *bench) {
	loading()
	prefabs(b)
	methods()
	transforms(b)
}

// sceneText returns a file of named objects, whose components are Transform and another.
func sceneText(objects int, component string) string {
	var text strings.Builder
	text.WriteString("objects:\n")
	for i := range objects {
		fmt.Fprintf(&text, "  - name: Object %d\n    components:\n      Transform: {x: %d, y: %d}\n      %s: {x: 1.5, y: -2}\n", i, i%640, i/640, component)
	}
	return text.String()
}

func withFile(path, text string) func(*scene.App) {
	return func(app *scene.App) {
		app.Register(Velocity{})
		app.Mount(fstest.MapFS{path: {Data: []byte(text)}})
	}
}

func loading() {
	each := func(objects int) nanoseconds {
		game := withFile("a.scene.yaml", sceneText(objects, "Velocity"))
		var times []nanoseconds
		for range 5 {
			times = append(times, measure.Timed(func() { newScene(game, func(app *scene.App) { app.Open("a.scene.yaml") }) }))
		}
		return measure.Median(times) / nanoseconds(objects)
	}
	within("Load a scene file of 100,000 objects, each", each(100_000), "of 1,000", each(1000), 1.5)
}

func prefabs(b *bench) {
	s := newScene(withFile("a.prefab.yaml", "components: {Transform: {x: 1}, Velocity: {y: 2}}"))
	cycle := func(spawn func() ecs.Entity) func() { return func() { s.World.Destroy(spawn()) } }
	prefab := cycle(func() ecs.Entity { return s.SpawnPrefab("a.prefab.yaml") })
	t := race(1, prefab, cycle(func() ecs.Entity { return s.Spawn(scene.Transform{X: 1}, Velocity{Y: 2}) }))
	within("Spawn a prefab and destroy it", t[0], "Spawn", t[1], none)
	b.allocatesNothing(prefab)
}

func methods() {
	const n = 100_000
	byMethod := newScene(func(app *scene.App) { app.Register(Spinner{}) })
	bySystem := newScene(func(app *scene.App) { app.Register(Position{}); app.Add(scene.Update, spin) })
	byMethod.World.SpawnBatch(make([]ecs.Entity, n), Spinner{Speed: 1})
	bySystem.World.SpawnBatch(make([]ecs.Entity, n), Position{Y: 1})
	t := race(n, func() { byMethod.Step(1) }, func() { bySystem.Step(1) })
	row("OnUpdate, an entity", t[0], fmt.Sprint("a system ", t[1]), fmt.Sprint(t[0]-t[1], " more"), "3 ns", t[0]-t[1] <= 3)
}

func spin(s *scene.Scene) {
	for _, p := range ecs.Query[*Position](s.World) {
		p.X += p.Y
	}
}

func transforms(b *bench) {
	// reader makes chains of objects, and returns what reads all their world transforms, from the far end.
	reader := func(objects, length int) func() {
		s, all := newScene(), make([]ecs.Entity, objects)
		s.World.SpawnBatch(all, scene.Transform{X: 1})
		for i := range all {
			if (i+1)%length != 0 {
				s.SetParent(all[i], all[i+1])
			}
		}
		read := func() {
			for _, e := range all {
				s.WorldTransform(e)
			}
		}
		return func() { s.ReadTransforms(read) }
	}
	for _, shape := range []struct {
		name         string
		large, small func()
	}{{"in families of 10", reader(100_000, 10), reader(1000, 10)}, {"in one chain", reader(100_000, 100_000), reader(1000, 1000)}} {
		t := race(1000, shape.large, shape.small)
		within("World transforms of 100,000 objects "+shape.name+", each", t[0]/100, "of 1,000", t[1], 1.5)
		b.allocatesNothing(shape.large)
	}
}
