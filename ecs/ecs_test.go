package ecs_test

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/molt-engine/molt/ecs"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // which the command line overrides
	os.Exit(m.Run())
}

type (
	A     struct{ N int }
	B     struct{ N int }
	C     struct{ N int8 }
	D     struct{ N [3]int }
	E     struct{ N float32 }
	Tag   struct{}
	Heavy struct {
		Text string
		List []int
		Map  map[int]string
		Any  any
	}
)

func newWorld() *ecs.World {
	w := ecs.NewWorld()
	w.Register(A{}, B{}, C{}, D{}, E{}, Tag{}, Heavy{List: []int{1}})
	return w
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func panics(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("the panic is %q, want %q in it", got, want)
		}
	}()
	f()
}

func TestQueryOfManyComponentsAndFilters(t *testing.T) {
	type wide struct {
		A *A
		B *B `ecs:"optional"`
		_ ecs.Without[Heavy]
		C *C
		D *D
		E *E `ecs:"optional"`
		_ ecs.With[Tag]
	}
	w := newWorld()
	for i := range 2 {
		w.Spawn(A{i}, C{1}, D{[3]int{2: i}}, Tag{})
		w.Spawn(A{i}, B{i}, C{2}, D{}, E{float32(i)}, Tag{})
		w.Spawn(A{}, C{}, D{})
		w.Spawn(A{}, C{}, D{}, Tag{}, Heavy{})
		w.Spawn(A{}, C{}, D{}, Tag{}, ecs.Inactive{})
	}
	var rows []string
	for _, r := range ecs.Query[wide](w) {
		row := fmt.Sprint(r.A.N, r.C.N, r.D.N[2])
		if r.B != nil { // checks that the compiler must not fold away
			row += fmt.Sprint(" b", r.B.N)
		}
		if r.E != nil {
			row += fmt.Sprint(" e", r.E.N)
		}
		rows = append(rows, row)
	}
	equal(t, rows, []string{"0 1 0", "1 1 1", "0 2 0 b0 e0", "1 2 0 b1 e1"})
	var columns [][]B
	for chunk := range ecs.Chunks[wide](w) {
		columns = append(columns, ecs.Column[B](chunk))
	}
	equal(t, columns, [][]B{nil, {{0}, {1}}})
}

func TestWarmCallsDoNotAllocate(t *testing.T) {
	w, batch := newWorld(), make([]ecs.Entity, 100)
	equal(t, testing.AllocsPerRun(5, func() {
		w.SpawnBatch(batch, A{1}, D{})
		for e, a := range ecs.Query[*A](w) {
			for range ecs.Query[*D](w) {
				a.N++
			}
			ecs.Set(w, e, B{a.N})
		}
		for _, e := range batch {
			ecs.Remove[B](w, e)
			w.Destroy(e)
		}
	}), 0)
}

func TestChangesWaitForTheOutermostQuery(t *testing.T) {
	w := newWorld()
	first, second := w.Spawn(A{1}), w.Spawn(A{2})
	var born ecs.Entity
	for e, a := range ecs.Query[*A](w) {
		if e != first {
			continue
		}
		born = w.Spawn(A{3})
		ecs.Set(w, e, B{4})
		ecs.Get[A](w, born).N++
		w.Destroy(second)
		a.N = 5
		equal(t, []int{ecs.Get[B](w, e).N, ecs.Count[*A](w), ecs.Count[*B](w)}, []int{4, 1, 0})
	}
	equal(t, []int{ecs.Get[A](w, first).N, ecs.Get[A](w, born).N, w.Len()}, []int{5, 4, 2})
}

func TestLeavingAQueryEarly(t *testing.T) {
	w := newWorld()
	w.SpawnBatch(make([]ecs.Entity, 3), A{})
	for e := range ecs.Query[*A](w) {
		ecs.Set(w, e, B{})
		break
	}
	equal(t, ecs.Count[*B](w), 1)
	panics(t, "stop", func() {
		for e := range ecs.Query[*A](w) {
			for range ecs.Query[*A](w) {
				ecs.Set(w, e, C{})
				panic("stop")
			}
		}
	})
	w.Spawn(C{})
	equal(t, ecs.Count[*C](w), 2)
}

func TestObservers(t *testing.T) {
	w := newWorld()
	var calls []string
	ecs.OnAdd(w, func(e ecs.Entity, a *A) { calls = append(calls, fmt.Sprint("+", a.N)); ecs.Set(w, e, B{a.N}) })
	ecs.OnRemove(w, func(e ecs.Entity, a *A) { calls = append(calls, fmt.Sprint("-", a.N, ecs.Has[B](w, e))) })
	e := w.Spawn(A{1})
	ecs.Set(w, e, A{2})
	w.Batch(func() { ecs.Remove[A](w, e); ecs.Set(w, e, A{3}) })
	w.Destroy(e)
	equal(t, calls, []string{"+1", "-2 true", "+3", "-3 true"})
}

func TestDefaultsResourcesAndEvents(t *testing.T) {
	w := newWorld()
	ecs.Default[Heavy](w).List[0] = 9
	equal(t, ecs.Default[Heavy](w).List, []int{1})
	w.RegisterResource(A{7})
	w.RegisterEvent(B{})
	ecs.Resource[A](w).N++
	ecs.Send(w, B{1})
	equal(t, len(ecs.Events[B](w)), 0)
	w.DeliverEvents()
	ecs.Send(w, B{2})
	equal(t, ecs.Events[B](w), []B{{1}})
	w.DeliverEvents()
	equal(t, ecs.Events[B](w), []B{{2}})
	equal(t, ecs.Resource[A](w).N, 8)
}

type Stranger struct{ N int }

func TestMistakesNameTheRemedy(t *testing.T) {
	type byValue struct {
		A *A
		B B
	}
	type withEntity struct {
		E ecs.Entity
		A *A
	}
	type badTag struct {
		A *A `ecs:"maybe"`
	}
	type contrary struct {
		A *A
		_ ecs.Without[A]
	}
	w := newWorld()
	dead := w.Spawn()
	w.Destroy(dead)
	for want, mistake := range map[string]func(){
		"app.Register(ecs_test.Stranger{})":  func() { w.Spawn(Stranger{}) },
		"app.Resource(ecs_test.A{})":         func() { ecs.Resource[A](w) },
		"write ecs.Query[*ecs_test.A]":       func() { ecs.Count[A](w) },
		"field B: ecs_test.B is not a point": func() { ecs.Count[byValue](w) },
		"the entity is the first value":      func() { ecs.Count[withEntity](w) },
		`the only tag is ecs:"optional"`:     func() { ecs.Count[badTag](w) },
		"both needs and excludes":            func() { ecs.Count[contrary](w) },
		"is a pointer, and a component":      func() { w.Spawn(&A{}) },
		"twice":                              func() { w.Spawn(A{}, A{}) },
		"which is not alive":                 func() { ecs.Set(w, dead, A{}) },
	} {
		panics(t, want, mistake)
	}
}

type numbered[T, U, V any] struct{}

func sixteen[T, U any]() []any {
	return []any{numbered[T, U, [0]A]{}, numbered[T, U, [1]A]{}, numbered[T, U, [2]A]{}, numbered[T, U, [3]A]{}, numbered[T, U, [4]A]{}, numbered[T, U, [5]A]{},
		numbered[T, U, [6]A]{}, numbered[T, U, [7]A]{}, numbered[T, U, A]{}, numbered[T, U, B]{}, numbered[T, U, C]{}, numbered[T, U, D]{},
		numbered[T, U, E]{}, numbered[T, U, Tag]{}, numbered[T, U, Heavy]{}, numbered[T, U, int]{}}
}

func sixtyFour[T any]() []any {
	return slices.Concat(sixteen[T, A](), sixteen[T, B](), sixteen[T, C](), sixteen[T, D]())
}

func TestThe241stTypeIsRefused(t *testing.T) {
	w, types := ecs.NewWorld(), slices.Concat(sixtyFour[A](), sixtyFour[B](), sixtyFour[C](), sixtyFour[D]())
	fit := types[:240-len(w.Kinds())]
	w.Register(fit...)
	equal(t, len(w.AppendKinds(nil, w.Spawn(fit...))), len(fit))
	panics(t, "at most 240 component types", func() { w.Register(A{}) })
}

// Without the store's guard, this fails within a fraction of the moves.
func TestMovedReferencesSurviveTheCollector(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	w, entities := newWorld(), make([]ecs.Entity, 20_000)
	make := func(i int) Heavy {
		text := strconv.Itoa(i) + "-some-text-on-the-heap"
		return Heavy{text, []int{i, i}, nil, &A{i}}
	}
	for i := range entities {
		entities[i] = w.Spawn(make(i))
	}
	for round := range 20 {
		for i, e := range entities {
			if round%2 == 0 {
				ecs.Set(w, e, Tag{})
			} else {
				ecs.Remove[Tag](w, e)
			}
			if got, want := ecs.Get[Heavy](w, e), make(i); got.Text != want.Text || got.List[1] != i || got.Any.(*A).N != i {
				t.Fatalf("entity %d holds %+v", i, got)
			}
		}
	}
}
