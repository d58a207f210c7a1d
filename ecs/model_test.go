package ecs_test

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/ecs"
)

// Random changes, inside queries and out, against a map; and observers hear of each component once each way.
func TestWorldMatchesAModel(t *testing.T) {
	type row struct{ a, b int } // zero is absent
	rapid.Check(t, func(t *rapid.T) {
		w, model, known, observed := newWorld(), map[ecs.Entity]row{}, []ecs.Entity{{}}, 0
		ecs.OnAdd(w, func(ecs.Entity, *B) { observed++ })
		ecs.OnRemove(w, func(ecs.Entity, *B) { observed-- })
		read := func(e ecs.Entity) (r row) {
			if a := ecs.Get[A](w, e); a != nil {
				r.a = a.N
			}
			if b := ecs.Get[B](w, e); b != nil {
				r.b = b.N
			}
			return r
		}
		change := func() {
			e, n := rapid.SampledFrom(known).Draw(t, "entity"), rapid.IntRange(1, 99).Draw(t, "value")
			r, alive := model[e]
			switch op := rapid.IntRange(0, 5).Draw(t, "op"); {
			case op == 0 || !alive:
				e, r = w.Spawn(A{n}), row{a: n}
				known = append(known, e)
			case op == 1:
				w.Destroy(e)
				delete(model, e)
				r = row{}
			case op == 2:
				ecs.Set(w, e, A{n})
				r.a = n
			case op == 3:
				ecs.Set(w, e, B{n})
				r.b = n
			case op == 4:
				ecs.Remove[A](w, e)
				r.a = 0
			default:
				ecs.Remove[B](w, e)
				r.b = 0
			}
			if w.Alive(e) {
				model[e] = r
			}
			if read(e) != r {
				t.Fatalf("%v is %v, want %v", e, read(e), r)
			}
		}
		for range 20 {
			change()
			for range ecs.Query[*A](w) {
				for i := rapid.IntRange(0, 2).Draw(t, "changes"); i > 0 && len(known) < 40; i-- {
					change()
				}
			}
			got := map[ecs.Entity]row{}
			for e := range ecs.Query[struct{}](w) {
				got[e] = read(e)
			}
			if !maps.Equal(got, model) || w.Len() != len(model) || observed != ecs.Count[*B](w) {
				t.Fatalf("the world is %v, want %v; observed %d", got, model, observed)
			}
		}
	})
}
