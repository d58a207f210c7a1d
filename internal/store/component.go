package store

import (
	"iter"
	"math/bits"
	"reflect"
	"unsafe"
)

// MaxComponents is arche's real limit: it sizes its tables in a byte, in steps of 16.
const MaxComponents = 240

// ID numbers a component type within one Store.
type ID uint8

// Component is a registered component type.
type Component struct {
	ID      ID
	Type    reflect.Type
	Size    uintptr
	Default unsafe.Pointer

	pointers []uintptr // offsets of the words that the garbage collector follows
}

// Plain reports whether values of the type hold no references.
func (c *Component) Plain() bool { return len(c.pointers) == 0 }

// Assign is *dst = *src for values of the component's type.
func (c *Component) Assign(dst, src unsafe.Pointer) {
	if c.Plain() {
		copy(unsafe.Slice((*byte)(dst), c.Size), unsafe.Slice((*byte)(src), c.Size))
		return
	}
	reflect.NewAt(c.Type, dst).Elem().Set(reflect.NewAt(c.Type, src).Elem())
}

// Mask is a set of component types.
type Mask [4]uint64

// Has reports whether id is in m.
func (m *Mask) Has(id ID) bool { return m[id/64]&(1<<(id%64)) != 0 }

// Add puts id in m.
func (m *Mask) Add(id ID) { m[id/64] |= 1 << (id % 64) }

// Remove takes id out of m.
func (m *Mask) Remove(id ID) { m[id/64] &^= 1 << (id % 64) }

// And returns the types in both sets.
func (m Mask) And(o Mask) Mask { return Mask{m[0] & o[0], m[1] & o[1], m[2] & o[2], m[3] & o[3]} }

// Minus returns the types in m that are not in o.
func (m Mask) Minus(o Mask) Mask { return Mask{m[0] &^ o[0], m[1] &^ o[1], m[2] &^ o[2], m[3] &^ o[3]} }

// Meets reports whether the sets share a type.
func (m *Mask) Meets(o *Mask) bool { return m[0]&o[0]|m[1]&o[1]|m[2]&o[2]|m[3]&o[3] != 0 }

// All yields the types in m in ascending order.
func (m Mask) All() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(ID(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
