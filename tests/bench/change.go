package main

import (
	"runtime"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func changes(b *bench) {
	const n = 10_000
	w, a := ecs.NewWorld(), arche.NewWorld()
	w.Register(Position{}, Velocity{}, Force{})
	p, v, f := arche.ComponentID[Position](&a), arche.ComponentID[Velocity](&a), arche.ComponentID[Force](&a)
	ours, theirs := make([]ecs.Entity, n), make([]arche.Entity, n)
	spawnOurs := func() { w.SpawnBatch(ours, Position{1, 2}, Velocity{3, 4}) }
	spawnTheirs := func() {
		for i, q := 0, a.Batch().NewQ(n, p, v); q.Next(); i++ {
			theirs[i], *(*Position)(q.Get(p)), *(*Velocity)(q.Get(v)) = q.Entity(), Position{1, 2}, Velocity{3, 4}
		}
	}
	compare := func(work string, molt, raw func()) {
		t := race(n, molt, raw)
		within(work+", an entity", t[0], "arche", t[1], 1.25)
		b.allocatesNothing(molt)
	}
	compare("Batch spawn and destroy", func() {
		spawnOurs()
		for _, e := range ours {
			w.Destroy(e)
		}
	}, func() {
		spawnTheirs()
		for _, e := range theirs {
			a.RemoveEntity(e)
		}
	})
	spawnOurs()
	spawnTheirs()
	compare("Add and remove a component", func() {
		for _, e := range ours {
			ecs.Set(w, e, Force{1, 1})
		}
		for _, e := range ours {
			ecs.Remove[Force](w, e)
		}
	}, func() {
		for _, e := range theirs {
			a.Add(e, f)
			*(*Force)(a.Get(e, f)) = Force{1, 1}
		}
		for _, e := range theirs {
			a.Remove(e, f)
		}
	})
	compare("Get", func() {
		for _, e := range ours {
			ecs.Get[Position](w, e).X++
		}
	}, func() {
		for _, e := range theirs {
			(*Position)(a.Get(e, p)).X++
		}
	})
	compare("Set", func() {
		for _, e := range ours {
			ecs.Set(w, e, Position{5, 6})
		}
	}, func() {
		for _, e := range theirs {
			*(*Position)(a.Get(e, p)) = Position{5, 6}
		}
	})
	memory()
}

func memory() {
	const n = 1_000_000
	ours := heapOf(func() any {
		s := newScene(func(app *scene.App) { app.Register(Position{}, Velocity{}) })
		s.World.SpawnBatch(make([]ecs.Entity, n), Position{}, Velocity{})
		s.Step(1)
		return s
	})
	theirs := heapOf(func() any {
		a := arche.NewWorld()
		a.Batch().New(n, arche.ComponentID[Position](&a), arche.ComponentID[Velocity](&a))
		return &a
	})
	within("Memory of a scene, 1M entities", ours, "arche", theirs, 1.25)
}

func heapOf(build func() any) megabytes {
	live := func() megabytes {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return megabytes(stats.HeapAlloc) / 1e6
	}
	before := live()
	defer runtime.KeepAlive(build())
	return live() - before
}
