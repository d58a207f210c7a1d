package ecs

import (
	"unsafe"
)

// OnAdd calls observer after a T is added to any entity, by spawning or by [Set].
// Changes that an observer makes are applied after it returns.
// Observers belong to the process: a game adds them in its Load stage. A reload does not call them.
func OnAdd[T any](w *World, observer func(Entity, *T)) {
	w.observe((*T)(nil), true, func(e Entity, at unsafe.Pointer) { observer(e, (*T)(at)) })
}

// OnRemove calls observer just before a T leaves any entity, by [Remove] or because the entity is
// destroyed. The entity still has all its components. The rules of [OnAdd] apply.
func OnRemove[T any](w *World, observer func(Entity, *T)) {
	w.observe((*T)(nil), false, func(e Entity, at unsafe.Pointer) { observer(e, (*T)(at)) })
}

//go:noinline
func (w *World) observe(key any, added bool, observer func(Entity, unsafe.Pointer)) {
	c := core(w).componentOf(key)
	core(w).observed.Add(c.ID)
	if added {
		c.onAdd = append(c.onAdd, observer)
	} else {
		c.onRemove = append(c.onRemove, observer)
	}
}
