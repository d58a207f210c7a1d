package ecs

import (
	"reflect"
	"unsafe"
)

// Resource returns the world's one value of type T. The pointer is good for the life of the world.
// It panics if T is not a registered resource.
func Resource[T any](w *World) *T { return (*T)(w.resource((*T)(nil))) }

// Send queues an event for the next tick. It panics if T is not a registered event.
func Send[T any](w *World, event T) {
	queue := (*[2][]T)(w.queue((*T)(nil)))
	queue[1] = append(queue[1], event)
}

// Events returns the events of type T that were sent during the previous tick, in order. So every system
// sees every event exactly once, whichever runs first. The slice lasts until the end of the tick.
func Events[T any](w *World) []T {
	events := (*[2][]T)(w.queue((*T)(nil)))[0]
	return events[:len(events):len(events)]
}

// DeliverEvents drops the events that [Events] returned so far and makes those sent since readable.
// A scene calls it at the start of each tick.
//
//go:noinline
func (w *World) DeliverEvents() {
	for _, r := range core(w).Resources {
		if r.Event == nil {
			continue
		}
		// Slices of any element type have one layout, so their headers can be measured and exchanged as these.
		queue := (*[2][]struct{})(r.Value)
		if len(queue[0]) > 0 {
			reflect.NewAt(r.Type, r.Value).Elem().Index(0).Clear()
		}
		queue[0], queue[1] = queue[1], queue[0][:0]
	}
}

//go:noinline
func (w *World) resource(key any) unsafe.Pointer {
	if r := core(w).types.get(key); r != nil && r.resource != nil {
		return r.resource.Value
	}
	panic(unregistered(reflect.TypeOf(key).Elem(), "resource", "Resource"))
}

//go:noinline
func (w *World) queue(key any) unsafe.Pointer {
	if r := core(w).types.get(key); r != nil && r.events != nil {
		return r.events.Value
	}
	panic(unregistered(reflect.TypeOf(key).Elem(), "event", "Event"))
}
