package scenetest

import (
	"reflect"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/scene"
)

func (k *kit) collectEvents() {
	for _, r := range k.store().Resources {
		if r.Event == nil {
			continue
		}
		name, waiting := schema.NameOf(r.Event), reflect.NewAt(r.Type, r.Value).Elem().Index(1)
		if !k.sent[name].IsValid() || k.sent[name].Type() != waiting.Type() {
			k.sent[name] = reflect.Zero(waiting.Type())
		}
		k.sent[name] = reflect.AppendSlice(k.sent[name], waiting.Slice(min(k.taken[name], waiting.Len()), waiting.Len()))
		k.taken[name] = waiting.Len()
	}
}

// Sent returns the events of type T that have been sent since it was last called for T, over any number of ticks.
func Sent[T any](s *scene.Scene) []T {
	ecs.Events[T](s.World) // which panics if T is not an event
	k, name := kitOf(s), schema.NameOf(reflect.TypeFor[T]())
	k.collectEvents()
	defer delete(k.sent, name)
	return k.sent[name].Interface().([]T)
}

// ExpectSent fails the test unless [Sent] returns these events.
func ExpectSent[T any](s *scene.Scene, want ...T) {
	k := kitOf(s)
	k.t.Helper()
	got := Sent[T](s)
	if len(got) != len(want) {
		k.errorf("%s was sent %d times, want %d:\n\t got %+v\n\twant %+v", nameOf[T](), len(got), len(want), got, want)
		return
	}
	for i := range got {
		if diff := differences(&got[i], &want[i]); diff != "" {
			k.errorf("event %d of %d:%s", i+1, len(got), diff)
		}
	}
}
