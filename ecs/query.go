package ecs

import (
	"iter"
	"runtime"
	"unsafe"
)

// Only the iterators belong in this file: queryIsRunning knows them by its name.
var _, iteratorFile, _, _ = runtime.Caller(0)

// Query yields each entity that matches V, with pointers to its components.
//
// V is a pointer to one component type, or a struct of any number of such pointers and of filters:
//
//	type target struct {
//		At     *scene.Transform
//		Shield *Shield `ecs:"optional"` // nil where absent
//		_      ecs.With[Enemy]
//		_      ecs.Without[Frozen]
//	}
//
// The order is table by table, and the same in every run and after a reload. Ranging over a query
// costs what a loop over slices does, and does not allocate. Structural changes wait for its end.
// It panics if V is malformed or names an unregistered type. It does not work with iter.Pull.
func Query[V any](w *World) iter.Seq2[Entity, V] {
	// The compiler inlines this closure and the loop body into the caller, as long as it has no defer.
	return func(yield func(Entity, V) bool) {
		var v V
		words := unsafe.Sizeof(v) / wordSize // a constant, so the branches on it vanish
		runs := w.open((*V)(nil))
	all:
		for r := range runs {
			run := &runs[r]
			c0, c1, c2, c3 := run.first[0], run.first[1], run.first[2], run.first[3]
			for i, e := range run.entities {
				// V is made of pointers to components, and the run has a column for each word of it.
				var v V
				fields, row := unsafe.Pointer(&v), uintptr(i)
				if words > 0 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 0*wordSize)) = unsafe.Add(c0.base, row*c0.stride)
				}
				if words > 1 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 1*wordSize)) = unsafe.Add(c1.base, row*c1.stride)
				}
				if words > 2 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 2*wordSize)) = unsafe.Add(c2.base, row*c2.stride)
				}
				if words > 3 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 3*wordSize)) = unsafe.Add(c3.base, row*c3.stride)
				}
				if words > 4 {
					for k, c := range run.rest {
						*(*unsafe.Pointer)(unsafe.Add(fields, uintptr(4+k)*wordSize)) = unsafe.Add(c.base, row*c.stride)
					}
				}
				if !yield(e, v) {
					break all
				}
			}
		}
		w.close()
	}
}

// Chunks yields the entities that match V as runs of adjacent rows, for loops over whole columns.
// V and the rules are those of [Query].
func Chunks[V any](w *World) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		runs := w.open((*V)(nil))
		for r := range runs {
			if !yield(Chunk{w, &runs[r]}) {
				break
			}
		}
		w.close()
	}
}

// Each is a [Query] for one kind. It yields each component's pointer as the interface I, which the pointer must implement.
func Each[I any](k Kind) iter.Seq2[Entity, I] {
	return func(yield func(Entity, I) bool) {
		pointer := k.Nil().(I)
		if unsafe.Sizeof(pointer) != 2*wordSize {
			panic("ecs: Each needs an interface type; use Query for a known component")
		}
		runs := k.open()
	all:
		for r := range runs {
			c := runs[r].first[0]
			for i, e := range runs[r].entities {
				// The second word of an interface that holds a pointer is that pointer.
				*(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(&pointer), wordSize)) = unsafe.Add(c.base, uintptr(i)*c.stride)
				if !yield(e, pointer) {
					break all
				}
			}
		}
		k.world.close()
	}
}
