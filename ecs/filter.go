package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
)

// With, as a field of a query struct, requires a component without fetching it.
type With[T any] [0]*T

// Without, as a field of a query struct, passes over entities that have the component.
type Without[T any] [0]*T

// IncludeInactive, as a field of a query struct, matches entities that are [Inactive] too.
type IncludeInactive struct{}

// filter is what a query's type asks for.
type filter struct {
	with, without store.Mask
	words         []*component // by word of the type; nil for padding
}

func (f *filter) matches(m *store.Mask) bool {
	return !m.Meets(&f.without) && m.And(f.with) == f.with
}

const wordSize = unsafe.Sizeof(uintptr(0))

func (w *world) parseFilter(t reflect.Type) filter {
	f := filter{words: make([]*component, t.Size()/wordSize)}
	var named store.Mask
	everything := false
	use := func(pointer reflect.Type) *component {
		c := w.componentOf(reflect.Zero(pointer).Interface())
		named.Add(c.ID)
		return c
	}
	switch {
	case t.Kind() == reflect.Pointer:
		f.words[0] = use(t)
		f.with.Add(f.words[0].ID)
	case t.Kind() != reflect.Struct || w.byValue.get(reflect.Zero(t).Interface()) != nil:
		panic(fmt.Sprintf("ecs: a query yields pointers to components; write ecs.Query[*%s]", source(t)))
	default:
		for i := range t.NumField() {
			field := t.Field(i)
			tag := field.Tag.Get("ecs")
			fault := func(format string, args ...any) string {
				return fmt.Sprintf("ecs: query %s, field %s: ", source(t), field.Name) + fmt.Sprintf(format, args...)
			}
			switch kind := filterKind(field.Type); {
			case tag != "" && (tag != "optional" || kind != ""):
				panic(fault(`the only tag is ecs:"optional", on a pointer, not ecs:%q`, tag))
			case kind == "With":
				f.with.Add(use(field.Type.Elem()).ID)
			case kind == "Without":
				f.without.Add(use(field.Type.Elem()).ID)
			case kind == "IncludeInactive":
				everything = true
			case field.Type == reflect.TypeFor[Entity]():
				panic(fault("the entity is the first value of the range; remove this field"))
			case field.Type.Kind() != reflect.Pointer:
				if !hasQueryField(t) {
					panic(fmt.Sprintf("ecs: a query yields pointers to components; write ecs.Query[*%s]", source(t)))
				}
				panic(fault("%s is not a pointer to a component, ecs.With or ecs.Without; write %s *%[1]s", source(field.Type), field.Name))
			default:
				c := use(field.Type)
				f.words[field.Offset/wordSize] = c
				if tag == "" {
					f.with.Add(c.ID)
				}
			}
		}
	}
	for id := range f.with.And(f.without).All() {
		panic(fmt.Sprintf("ecs: query %s both needs and excludes %s, so it matches nothing", source(t), source(w.Components[id].Type)))
	}
	if !everything && !named.Has(w.inactive) {
		f.without.Add(w.inactive)
	}
	if !named.Has(w.hidden) {
		f.without.Add(w.hidden)
	}
	return f
}

// filterKind returns the name of one of this package's filter types, without its type argument.
func filterKind(t reflect.Type) string {
	if t.PkgPath() != reflect.TypeFor[Entity]().PkgPath() {
		return ""
	}
	for _, kind := range []string{"Without", "With", "IncludeInactive"} {
		if name := t.Name(); len(name) >= len(kind) && name[:len(kind)] == kind {
			return kind
		}
	}
	return ""
}

// hasQueryField tells a query struct with a mistake in it from a component that was never registered.
func hasQueryField(t reflect.Type) bool {
	for i := range t.NumField() {
		if f := t.Field(i).Type; f.Kind() == reflect.Pointer || filterKind(f) != "" || f.Kind() == reflect.Struct && f.Name() != "" {
			return true
		}
	}
	return false
}
