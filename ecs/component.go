package ecs

import (
	"fmt"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

// The generic functions here are shells that pass a nil *T as the key of the type:
// they are compiled again for each T, on every save.

// Get returns e's component of type T, or nil if it has none or is not alive.
// The pointer lasts until the next structural change is applied.
func Get[T any](w *World, e Entity) *T { return (*T)(w.get(e, (*T)(nil))) }

// Lingering is like [Get], but also finds the component of an entity whose destruction is waiting. It is for
// data that links entities to each other, which must stay whole until an [OnRemove] observer has mended it.
func Lingering[T any](w *World, e Entity) *T { return (*T)(w.lingering(e, (*T)(nil))) }

// Has reports whether e is alive and has a component of type T.
func Has[T any](w *World, e Entity) bool { return w.get(e, (*T)(nil)) != nil }

// Set gives e the component, adding it or overwriting the one it has. It panics if e is not alive.
func Set[T any](w *World, e Entity, component T) {
	if !inlining {
		set(w, e, component)
		return
	}
	inlined(func() unsafe.Pointer {
		p := store.PlacesOf((*store.Handle)(w))
		if column, ok := p.Column(store.TypeWord((*T)(nil))); ok && p.Has(e.index, e.gen) {
			if at := p.At(e.index, column); at != nil {
				*(*T)(at) = component
				return nil
			}
		}
		set(w, e, component)
		return nil
	})
}

func set[T any](w *World, e Entity, component T) {
	at, waits := w.place(e, (*T)(nil))
	*(*T)(at) = component
	if waits {
		w.settle()
	}
}

// Remove takes the component of type T from e. It does nothing if e has none or is not alive.
func Remove[T any](w *World, e Entity) { w.remove(e, (*T)(nil)) }

// Default returns a deep copy of the value that T was registered with.
func Default[T any](w *World) T { return *(*T)(w.copyOfDefault((*T)(nil))) }

// inlined calls f. The compiler inlines a function literal that is called once even if it is large, and charges its maker little for it.
func inlined(f func() unsafe.Pointer) unsafe.Pointer { return f() }

func (w *World) get(e Entity, key any) unsafe.Pointer {
	if inlining {
		return w.getInline(e, key)
	}
	return w.getByCall(e, key)
}

//go:noinline
func (w *World) getByCall(e Entity, key any) unsafe.Pointer { return w.getInline(e, key) }

func (w *World) getInline(e Entity, key any) unsafe.Pointer {
	return inlined(func() unsafe.Pointer {
		p := store.PlacesOf((*store.Handle)(w))
		if column, ok := p.Column(store.TypeWord(key)); ok && p.Has(e.index, e.gen) {
			return p.At(e.index, column)
		}
		return w.getSlowly(e, key)
	})
}

//go:noinline
func (w *World) getSlowly(e Entity, key any) unsafe.Pointer {
	c := core(w)
	return c.get(e, c.componentOf(key))
}

//go:noinline
func (w *World) lingering(e Entity, key any) unsafe.Pointer {
	c := core(w)
	if len(c.waiting.list) == 0 {
		return w.getInline(e, key)
	}
	return c.find(e, c.componentOf(key), true)
}

func (w *world) get(e Entity, c *component) unsafe.Pointer { return w.find(e, c, false) }

func (w *world) find(e Entity, c *component, lingering bool) unsafe.Pointer {
	if !w.Store.Alive(stored(e)) {
		return nil
	}
	if change := w.changeOf(e); change != nil {
		if change.destroy && !lingering || !change.want.Has(c.ID) {
			return nil
		}
		if at := w.waiting.valueOf(change, c); at != nil {
			return at
		}
	}
	return w.Get(stored(e), c.ID)
}

// place returns where to write e's component, and whether that is a waiting change.
//
//go:noinline
func (w *World) place(e Entity, key any) (at unsafe.Pointer, waits bool) {
	if at := w.getInline(e, key); at != nil {
		return at, false
	}
	c := core(w)
	return c.place(e, c.componentOf(key))
}

func (w *world) place(e Entity, c *component) (at unsafe.Pointer, waits bool) {
	if at := w.get(e, c); at != nil {
		return at, false
	}
	if !w.alive(e) {
		panic(fmt.Sprintf("ecs: cannot set %s on %v, which is not alive; check World.Alive first", source(c.Type), e))
	}
	if w.depth > 0 || w.observed.Has(c.ID) {
		return w.waiting.add(w.change(e), c), true
	}
	from := w.TableOf(stored(e))
	w.move(e, from, w.Toggled(from, c.ID))
	return w.Get(stored(e), c.ID), false
}

//go:noinline
func (w *World) remove(e Entity, key any) {
	c := core(w)
	c.remove(e, c.componentOf(key))
}

func (w *world) remove(e Entity, c *component) {
	if w.get(e, c) == nil {
		return
	}
	if w.depth > 0 || w.observed.Has(c.ID) {
		change := w.change(e)
		change.want.Remove(c.ID)
		change.keep.Remove(c.ID)
		w.Version++
		w.settle()
		return
	}
	from := w.TableOf(stored(e))
	w.move(e, from, w.Toggled(from, c.ID))
}

//go:noinline
func (w *World) copyOfDefault(key any) unsafe.Pointer {
	c := core(w).componentOf(key)
	if c.Plain() {
		return c.Default
	}
	return c.cloneDefault()
}

func (c *component) cloneDefault() unsafe.Pointer { return value.Clone(c.Type, c.Default) }
