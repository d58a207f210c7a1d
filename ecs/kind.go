package ecs

import (
	"reflect"
	"unsafe"
)

// Kind is a component type of one world, chosen at run time. It is for tools, such as scene files
// and inspectors; components go in and out as pointers in interfaces. Kinds are comparable.
type Kind struct {
	world     *World
	component unsafe.Pointer // a *component, hidden from export data
}

// partsOf is not a method, whose signature would be in the export data.
func partsOf(k Kind) (*world, *component) { return core(k.world), (*component)(k.component) }

// KindOf returns the kind of a component value. It panics if the type is not registered.
//
//go:noinline
func (w *World) KindOf(component any) Kind {
	return Kind{w, unsafe.Pointer(core(w).componentOfValue(component))}
}

// Kinds returns the registered component types, in order of registration.
//
//go:noinline
func (w *World) Kinds() (kinds []Kind) {
	for _, c := range core(w).component {
		kinds = append(kinds, Kind{w, unsafe.Pointer(c)})
	}
	return kinds
}

// AppendKinds appends the kinds of e's components, in order of registration.
//
//go:noinline
func (w *World) AppendKinds(kinds []Kind, e Entity) []Kind {
	c := core(w)
	if !c.alive(e) {
		return kinds
	}
	mask := c.TableOf(stored(e)).Mask
	if change := c.changeOf(e); change != nil {
		mask = change.want
	}
	for id := range mask.All() {
		kinds = append(kinds, Kind{w, unsafe.Pointer(c.component[id])})
	}
	return kinds
}

// Nil returns a nil pointer to the type.
//
//go:noinline
func (k Kind) Nil() any { return (*component)(k.component).pointer }

// pointerTo returns at as a pointer to the component's type: the second word of an interface that holds a pointer is that pointer.
func (c *component) pointerTo(at unsafe.Pointer) any {
	p := c.pointer
	(*[2]unsafe.Pointer)(unsafe.Pointer(&p))[1] = at
	return p
}

// Get is like [Get]. It returns a pointer, or a nil interface.
//
//go:noinline
func (k Kind) Get(e Entity) any {
	w, c := partsOf(k)
	if at := w.get(e, c); at != nil {
		return c.pointerTo(at)
	}
	return nil
}

// Set is like [Set], given a pointer to the value.
//
//go:noinline
func (k Kind) Set(e Entity, pointer any) {
	w, c := partsOf(k)
	from := reflect.ValueOf(pointer)
	if from.Type() != reflect.TypeOf(c.pointer) {
		panic("ecs: Kind.Set takes a *" + source(c.Type) + ", not a " + source(from.Type()))
	}
	at, _ := w.place(e, c)
	c.Assign(at, from.UnsafePointer())
	w.settle()
}

// Remove is like [Remove].
//
//go:noinline
func (k Kind) Remove(e Entity) {
	w, c := partsOf(k)
	w.remove(e, c)
}

// Default returns a pointer to a deep copy of the registered default.
//
//go:noinline
func (k Kind) Default() any {
	_, c := partsOf(k)
	return c.pointerTo(c.cloneDefault())
}

// OnAdd is like [OnAdd].
//
//go:noinline
func (k Kind) OnAdd(observer func(Entity)) {
	k.world.observe(k.Nil(), true, func(e Entity, _ unsafe.Pointer) { observer(e) })
}

// OnRemove is like [OnRemove].
//
//go:noinline
func (k Kind) OnRemove(observer func(Entity)) {
	k.world.observe(k.Nil(), false, func(e Entity, _ unsafe.Pointer) { observer(e) })
}

//go:noinline
func (k Kind) open() []run {
	w, c := partsOf(k)
	if c.each.words == nil {
		c.each.filter = w.parseFilter(reflect.TypeOf(c.pointer))
	}
	return w.open(&c.each)
}
