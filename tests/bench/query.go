package main

import (
	"fmt"
	"reflect"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
	ark "github.com/mlange-42/ark/ecs"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/filter"

	"github.com/molt-engine/molt/ecs"
)

type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Force    struct{ X, Y float64 }
	Drag     struct{ X, Y float64 }
)

// Marker makes tables: each combination of nine of them is another.
type Marker[T any] struct{}

var markers = []any{Marker[[0]int]{}, Marker[[1]int]{}, Marker[[2]int]{}, Marker[[3]int]{}, Marker[[4]int]{}, Marker[[5]int]{}, Marker[[6]int]{}, Marker[[7]int]{}, Marker[[8]int]{}}

// marked returns some items, and those of others whose bits are in a table's number.
func marked[T any](table int, others []T, items ...T) []T {
	for bit, other := range others {
		if table>>bit&1 != 0 {
			items = append(items, other)
		}
	}
	return items
}

const queried = 10_000

type columns struct {
	p []Position
	v []Velocity
	f []Force
	d []Drag
}

// loops holds the same work over one, two and four components.
type loops [3]func()

func queries(b *bench) {
	for _, tables := range []int{1, 500} {
		ours, plain := moltLoops(tables), sliceLoops(tables)
		for i, components := range []int{1, 2, 4} {
			t := race(queried, ours[i], plain[i])
			within(fmt.Sprintf("Query of %d, %d tables, a row", components, tables), t[0], "slices", t[1], 1.1)
			b.allocatesNothing(ours[i])
		}
		t := race(queried, ours[1], archeLoop(tables), arkLoop(tables), donburiLoop(tables))
		for i, peer := range []string{"arche", "Ark", "donburi"} {
			faster(fmt.Sprintf("Query of 2, %d tables, a row", tables), t[0], peer, t[i+1], none)
		}
	}
}

func (b *bench) allocatesNothing(work func()) {
	if n := testing.AllocsPerRun(5, work); n > 0 {
		b.Fatalf("the row above allocates %v times", n)
	}
}

func sliceLoops(tables int) loops {
	all, n := make([]columns, tables), queried/tables
	for i := range all {
		all[i] = columns{make([]Position, n), make([]Velocity, n), make([]Force, n), make([]Drag, n)}
	}
	return loops{func() {
		for t := range all {
			ps := all[t].p
			for i := range ps {
				ps[i].X++
				ps[i].Y++
			}
		}
	}, func() {
		for t := range all {
			ps, vs := all[t].p, all[t].v
			for i := range ps {
				ps[i].X += vs[i].X
				ps[i].Y += vs[i].Y
			}
		}
	}, func() {
		for t := range all {
			ps, vs, fs, ds := all[t].p, all[t].v, all[t].f, all[t].d
			for i := range ps {
				ps[i].X += vs[i].X + fs[i].X*ds[i].X
				ps[i].Y += vs[i].Y + fs[i].Y*ds[i].Y
			}
		}
	}}
}

func moltLoops(tables int) loops {
	w, values := ecs.NewWorld(), []any{Position{}, Velocity{}, Force{}, Drag{}}
	w.Register(append(values, markers...)...)
	for table := range tables {
		w.SpawnBatch(make([]ecs.Entity, queried/tables), marked(table, markers, values...)...)
	}
	return loops{func() { moveOne(w) }, func() { moveTwo(w) }, func() { moveFour(w) }}
}

func moveOne(w *ecs.World) {
	for _, p := range ecs.Query[*Position](w) {
		p.X++
		p.Y++
	}
}

func moveTwo(w *ecs.World) {
	type two struct {
		P *Position
		V *Velocity
	}
	for _, m := range ecs.Query[two](w) {
		m.P.X += m.V.X
		m.P.Y += m.V.Y
	}
}

func moveFour(w *ecs.World) {
	type four struct {
		P *Position
		V *Velocity
		F *Force
		D *Drag
	}
	for _, m := range ecs.Query[four](w) {
		m.P.X += m.V.X + m.F.X*m.D.X
		m.P.Y += m.V.Y + m.F.Y*m.D.Y
	}
}

func archeLoop(tables int) func() {
	w := arche.NewWorld()
	p, v := arche.ComponentID[Position](&w), arche.ComponentID[Velocity](&w)
	var ids []arche.ID
	for _, m := range markers {
		ids = append(ids, arche.TypeID(&w, reflect.TypeOf(m)))
	}
	for table := range tables {
		w.Batch().New(queried/tables, marked(table, ids, p, v)...)
	}
	cached := w.Cache().Register(arche.All(p, v))
	return func() {
		for q := w.Query(&cached); q.Next(); {
			p, v := (*Position)(q.Get(p)), (*Velocity)(q.Get(v))
			p.X += v.X
			p.Y += v.Y
		}
	}
}

func arkLoop(tables int) func() {
	w := ark.NewWorld()
	var ids []ark.ID
	for _, m := range markers {
		ids = append(ids, ark.TypeID(w, reflect.TypeOf(m)))
	}
	for i := range queried {
		w.Unsafe().NewEntity(marked(i%tables, ids, ark.ComponentID[Position](w), ark.ComponentID[Velocity](w))...)
	}
	cached := ark.NewFilter2[Position, Velocity](w).Register()
	return func() {
		q := cached.Query()
		for q.Next() {
			p, v := q.Get()
			p.X += v.X
			p.Y += v.Y
		}
	}
}

func donburiLoop(tables int) func() {
	w, p, v := donburi.NewWorld(), donburi.NewComponentType[Position](), donburi.NewComponentType[Velocity]()
	var tags []donburi.IComponentType
	for range markers {
		tags = append(tags, donburi.NewTag())
	}
	for table := range tables {
		w.CreateMany(queried/tables, marked[donburi.IComponentType](table, tags, p, v)...)
	}
	q := donburi.NewQuery(filter.Contains(p, v))
	return func() {
		for e := range q.Iter(w) {
			p, v := p.Get(e), v.Get(e)
			p.X += v.X
			p.Y += v.Y
		}
	}
}
