package ecs

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

// registration is what a type is to a world. One type can be all three.
type registration struct {
	component *component
	resource  *store.Resource
	events    *store.Resource
}

type component struct {
	*store.Component
	onAdd, onRemove []func(Entity, unsafe.Pointer)
	staged          stage
	pointer         any   // a nil pointer to the type
	each            query // for Each
}

// Register declares component types. Each value is its type's default: what [Default] returns, and what
// fills fields that a scene file omits or a reload adds. Registering a type again replaces its default.
// It panics at the 241st type.
//
//go:noinline
func (w *World) Register(defaults ...any) {
	c := core(w)
	for _, d := range defaults {
		t, r := c.declare(d, "component")
		if r.component != nil {
			r.component.Default = boxed(d)
			continue
		}
		stored, err := c.Store.Register(t, boxed(d))
		if err != nil {
			panic("ecs: " + err.Error())
		}
		r.component = &component{Component: stored, pointer: reflect.Zero(reflect.PointerTo(t)).Interface()}
		c.byValue.add(d, r.component)
		c.component = append(c.component, r.component)
	}
}

// RegisterResource declares resource types, each starting as a copy of the given value.
// Registering a type again replaces its default and its value.
//
//go:noinline
func (w *World) RegisterResource(defaults ...any) {
	c := core(w)
	for _, d := range defaults {
		t, r := c.declare(d, "resource")
		if r.resource == nil {
			r.resource = &store.Resource{Type: t, Value: reflect.New(t).UnsafePointer()}
			c.Resources = append(c.Resources, r.resource)
		}
		r.resource.Default = boxed(d)
		value.Copy(t, r.resource.Value, r.resource.Default)
	}
}

// RegisterEvent declares event types. The values only name the types.
//
//go:noinline
func (w *World) RegisterEvent(events ...any) {
	c := core(w)
	for _, e := range events {
		if t, r := c.declare(e, "event"); r.events == nil {
			queue := reflect.ArrayOf(2, reflect.SliceOf(t))
			r.events = &store.Resource{Type: queue, Event: t,
				Value: reflect.New(queue).UnsafePointer(), Default: reflect.New(queue).UnsafePointer()}
			c.Resources = append(c.Resources, r.events)
		}
	}
}

func (w *world) declare(v any, what string) (reflect.Type, *registration) {
	t := reflect.TypeOf(v)
	switch {
	case t == nil:
		panic(fmt.Sprintf("ecs: cannot register nil as a %s; pass a value, such as Health{}", what))
	case t.Kind() == reflect.Pointer:
		panic(fmt.Sprintf("ecs: cannot register the pointer %v as a %s; pass the value %s", t, what, literal(t.Elem())))
	case t.PkgPath() == "":
		panic(fmt.Sprintf("ecs: cannot register %v as a %s, because reloads follow types by name; declare a type of your own for it", t, what))
	}
	key := reflect.Zero(reflect.PointerTo(t)).Interface()
	r := w.types.get(key)
	if r == nil {
		r = new(registration)
		w.types.add(key, r)
	}
	return t, r
}

// boxed returns the address of a copy of v.
func boxed(v any) unsafe.Pointer {
	box := reflect.New(reflect.TypeOf(v))
	box.Elem().Set(reflect.ValueOf(v))
	return box.UnsafePointer()
}

// componentOf returns the component type T, given a nil *T.
func (w *world) componentOf(key any) *component {
	if r := w.types.get(key); r != nil && r.component != nil {
		return r.component
	}
	panic(unregistered(reflect.TypeOf(key).Elem(), "component", "Register"))
}

func unregistered(t reflect.Type, what, method string) string {
	if t.Kind() == reflect.Pointer {
		return fmt.Sprintf("ecs: %s is a pointer, and a %s is a value; write %s here", source(t), what, source(t.Elem()))
	}
	return fmt.Sprintf("ecs: %s is not a registered %s; add this line to your game function: app.%s(%s)", source(t), what, method, literal(t))
}

// source returns a type as the main package would write it.
func source(t reflect.Type) string { return strings.ReplaceAll(t.String(), "main.", "") }

// literal returns the source of a zero value.
func literal(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Array, reflect.Slice, reflect.Map:
		return source(t) + "{}"
	case reflect.String:
		return source(t) + `("")`
	case reflect.Bool:
		return source(t) + "(false)"
	case reflect.Func, reflect.Chan, reflect.Pointer:
		return source(t) + "(nil)"
	}
	return source(t) + "(0)"
}
