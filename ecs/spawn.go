package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

// Spawn makes an entity with the given components, which are taken as written: defaults do not fill them.
//
//go:noinline
func (w *World) Spawn(components ...any) Entity {
	var e [1]Entity
	core(w).spawn(e[:], components, false)
	return e[0]
}

// SpawnBatch makes len(entities) entities at once and stores them in entities.
// Each gets its own deep copy of the components.
//
//go:noinline
func (w *World) SpawnBatch(entities []Entity, components ...any) {
	core(w).spawn(entities, components, true)
}

func (w *world) spawn(entities []Entity, values []any, deep bool) {
	var mask store.Mask
	for _, v := range values {
		c := w.componentOfValue(v)
		if mask.Has(c.ID) {
			panic(fmt.Sprintf("ecs: cannot spawn with %s twice; an entity has one component of a type, so put more on children", source(c.Type)))
		}
		mask.Add(c.ID)
	}
	if len(entities) == 0 {
		return
	}
	if w.depth > 0 || mask.Meets(&w.observed) {
		w.spawnLater(entities, values, deep)
		return
	}
	t := w.Table(mask)
	first := t.Len()
	if len(entities) == 1 {
		w.Store.Spawn(t)
	} else {
		w.SpawnMany(t, len(entities))
	}
	copy(entities, entitiesOf(t)[first:])
	for i := range values {
		c := w.byValue.get(values[i])
		at, _ := t.Column(c.ID, first)
		fill(c, at, len(entities), values[i], deep)
	}
}

// spawnLater takes the IDs now, from the table without components: no open query is reading its end.
func (w *world) spawnLater(entities []Entity, values []any, deep bool) {
	for i := range entities {
		entities[i] = public(w.Store.Spawn(w.Tables[0]))
		change := w.change(entities[i])
		change.spawn = true
		for _, v := range values {
			c := w.byValue.get(v)
			fill(c, w.waiting.add(change, c), 1, v, deep)
		}
	}
	w.settle()
}

// fill writes v to n consecutive rows.
func fill(c *component, at unsafe.Pointer, n int, v any, deep bool) {
	if c.Plain() {
		// The second word of an interface that holds no references points to the value.
		from := (*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1]
		rows := unsafe.Slice((*byte)(at), c.Size*uintptr(n))
		for done := copy(rows, unsafe.Slice((*byte)(from), c.Size)); done < len(rows); {
			done += copy(rows[done:], rows[:done])
		}
		return
	}
	for i := range uintptr(n) {
		row := unsafe.Add(at, i*c.Size)
		reflect.NewAt(c.Type, row).Elem().Set(reflect.ValueOf(v))
		if deep {
			value.Copy(c.Type, row, row)
		}
	}
}

func (w *world) componentOfValue(v any) *component {
	if v == nil {
		panic("ecs: nil is not a component")
	}
	c := w.byValue.get(v)
	if c == nil {
		panic(unregistered(reflect.TypeOf(v), "component", "Register"))
	}
	return c
}
