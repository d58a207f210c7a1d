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
	at, _ := w.queue((*T)(nil))
	queue := (*[2][]T)(at)
	queue[1] = append(queue[1], event)
}

// Events returns the events of type T that were sent during the previous tick, in order. So every system
// sees every event exactly once, whichever runs first. The slice lasts until the end of the tick.
func Events[T any](w *World) []T {
	queue, seen := w.queue((*T)(nil))
	events := (*[2][]T)(queue)[0]
	return events[seen:len(events):len(events)]
}

// DeliverEvents drops the events that [Events] returned so far and makes those sent since readable.
// A scene calls it at the start of each tick.
//
//go:noinline
func (w *World) DeliverEvents() { core(w).DeliverEvents(false) }

//go:noinline
func (w *World) resource(key any) unsafe.Pointer {
	if r := core(w).types.get(key); r != nil && r.resource != nil {
		return r.resource.Value
	}
	panic(unregistered(reflect.TypeOf(key).Elem(), "resource", "Resource"))
}

//go:noinline
func (w *World) queue(key any) (at unsafe.Pointer, seen int) {
	if r := core(w).types.get(key); r != nil && r.events != nil {
		return r.events.Value, core(w).Seen(r.events)
	}
	panic(unregistered(reflect.TypeOf(key).Elem(), "event", "Event"))
}
