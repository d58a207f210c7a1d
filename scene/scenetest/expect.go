package scenetest

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
	"github.com/molt-engine/molt/scene"
)

// Object is an entity, or the path of one.
type Object interface{ ecs.Entity | string }

// Find returns the object at a path. It ends the test if there is none.
func Find(s *scene.Scene, path string) ecs.Entity {
	type named struct {
		_ ecs.With[scene.Name]
		_ ecs.IncludeInactive
	}
	k := kitOf(s)
	k.t.Helper()
	e, ok := s.Find(path)
	if !ok {
		var paths []string
		for e := range ecs.Query[named](s.World) {
			paths = append(paths, s.Path(e))
		}
		k.fatalf("there is no object %s%s", path, fault.Suggest(path, slices.Values(paths)))
	}
	return e
}

func entityOf(s *scene.Scene, object any) ecs.Entity {
	kitOf(s).t.Helper()
	if path, ok := object.(string); ok {
		return Find(s, path)
	}
	return object.(ecs.Entity)
}

// Get returns a component of an object. It ends the test if there is none.
func Get[T any, O Object](s *scene.Scene, object O) *T {
	k := kitOf(s)
	k.t.Helper()
	e := entityOf(s, object)
	c := ecs.Get[T](s.World, e)
	if !s.World.Alive(e) {
		k.fatalf("%v is not alive", e)
	} else if c == nil {
		k.fatalf("%s has no %s", s.Path(e), nameOf[T]())
	}
	return c
}

// Expect fails the test unless an object's component equals want. Floating-point fields may differ by rounding.
func Expect[T any, O Object](s *scene.Scene, object O, want T) {
	k := kitOf(s)
	k.t.Helper()
	if diff := differences(Get[T](s, object), &want); diff != "" {
		k.errorf("%s:%s", s.Path(entityOf(s, object)), diff)
	}
}

// ExpectResource is like [Expect], for a resource.
func ExpectResource[T any](s *scene.Scene, want T) {
	k := kitOf(s)
	k.t.Helper()
	if diff := differences(ecs.Resource[T](s.World), &want); diff != "" {
		k.errorf("resource:%s", diff)
	}
}

func nameOf[T any]() string { return schema.Short(schema.NameOf(reflect.TypeFor[T]())) }

// differences returns a line for each field that differs.
func differences[T any](got, want *T) string {
	var lines strings.Builder
	for _, d := range value.Compare(value.Describe(reflect.TypeFor[T]()), unsafe.Pointer(got), unsafe.Pointer(want)) {
		at := func(p *T) reflect.Value {
			return reflect.NewAt(d.Type.Go, unsafe.Add(unsafe.Pointer(p), d.Offset)).Elem()
		}
		if a, b := at(got), at(want); !a.CanFloat() || !near(a, b) {
			fmt.Fprintf(&lines, "\n\t%s%s is %s, want %s", nameOf[T](), d.Path, d.A, d.B)
		}
	}
	return lines.String()
}

// near allows for what thousands of ticks of adding round off.
func near(a, b reflect.Value) bool {
	tolerance := map[int]float64{32: 1e-4, 64: 1e-9}[a.Type().Bits()]
	return math.Abs(a.Float()-b.Float()) <= tolerance*max(1, min(math.Abs(a.Float()), math.Abs(b.Float())))
}
