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
			// The first columns advance by addition. That is fastest, and it keeps an absent one visibly nil:
			// the compiler takes the direct result of unsafe.Add never to be.
			p0, p1, p2, p3 := run.first[0].base, run.first[1].base, run.first[2].base, run.first[3].base
			s0, s1, s2, s3 := run.first[0].stride, run.first[1].stride, run.first[2].stride, run.first[3].stride
			for i, e := range run.entities {
				// V is made of pointers to components, and the run has a column for each word of it.
				var v V
				fields := unsafe.Pointer(&v)
				if words > 0 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 0*wordSize)) = p0
				}
				if words > 1 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 1*wordSize)) = p1
				}
				if words > 2 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 2*wordSize)) = p2
				}
				if words > 3 {
					*(*unsafe.Pointer)(unsafe.Add(fields, 3*wordSize)) = p3
				}
				if words > 4 {
					for k, c := range run.rest {
						*(*unsafe.Pointer)(unsafe.Add(fields, uintptr(4+k)*wordSize)) = unsafe.Add(c.base, uintptr(i)*c.stride)
					}
				}
				if !yield(e, v) {
					break all
				}
				if checksPointers && i == len(run.entities)-1 {
					break
				}
				// After the last row these point past their columns, and are dead before anything could scan them.
				p0, p1, p2, p3 = unsafe.Add(p0, s0), unsafe.Add(p1, s1), unsafe.Add(p2, s2), unsafe.Add(p3, s3)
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
