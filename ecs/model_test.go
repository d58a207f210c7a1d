package ecs_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/store"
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

// Few marks in a large table are found in another way than many.
func TestNestedQueriesPassOverWhatHasLeft(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, all := newWorld(), make([]ecs.Entity, 300)
		w.SpawnBatch(all, A{1})
		want := slices.Clone(all)
		for range ecs.Query[*A](w) {
			for _, e := range rapid.SliceOfN(rapid.SampledFrom(all), 1, 40).Draw(t, "leaving") {
				rapid.SampledFrom([]func(){func() { w.Doom(e) }, func() { w.Destroy(e) }, func() { ecs.Remove[A](w, e) }}).Draw(t, "way")()
				var got []ecs.Entity
				for e := range ecs.Query[*A](w) {
					got = append(got, e)
				}
				if want = slices.DeleteFunc(want, func(other ecs.Entity) bool { return other == e }); !slices.Equal(got, want) {
					t.Fatalf("after %v left, a query yields %v", e, got)
				}
			}
			break
		}
	})
}

func TestNoHandleLeadsToTheReservedSlot(t *testing.T) {
	w := newWorld()
	w.Spawn(A{1})
	for _, gen := range []uint32{0, 1, math.MaxUint32} {
		var e ecs.Entity
		if store.SetEntity(&e, store.Entity{Gen: gen}); w.Alive(e) || ecs.Has[A](w, e) {
			t.Errorf("slot 0 is alive in generation %d", gen)
		}
	}
}
