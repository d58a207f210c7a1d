package store

import (
	"reflect"
	"unsafe"
)

// arche moves rows as raw bytes, which the garbage collector's write barriers do not see: a
// reference that moves from a row not yet scanned to one already scanned would be freed.
// So every reference in the two rows that a change touches is first stored in s.held by an
// ordinary write, and cleared by one afterwards. A collection that is under way at either
// moment marks it through the barrier; one that starts and scans in between finds it there.

func (s *Store) hold(t *Table, e Entity) {
	row, last := s.RowOf(e), t.Len()-1
	for _, c := range t.guarded {
		leaving, _ := t.Column(c.ID, row)
		filling, _ := t.Column(c.ID, last)
		for _, offset := range c.pointers {
			s.held = append(s.held,
				*(*unsafe.Pointer)(unsafe.Add(leaving, offset)),
				*(*unsafe.Pointer)(unsafe.Add(filling, offset)))
		}
	}
}

func (s *Store) release() {
	clear(s.held)
	s.held = s.held[:0]
}

// pointerOffsets appends the offsets of the pointer words in a t that lies at base.
func pointerOffsets(offsets []uintptr, t reflect.Type, base uintptr) []uintptr {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.String, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func:
		return append(offsets, base)
	case reflect.Interface:
		return append(offsets, base+unsafe.Sizeof(base))
	case reflect.Struct:
		for i := range t.NumField() {
			f := t.Field(i)
			offsets = pointerOffsets(offsets, f.Type, base+f.Offset)
		}
	case reflect.Array:
		element := pointerOffsets(nil, t.Elem(), 0)
		for i := 0; i < t.Len() && len(element) > 0; i++ {
			for _, offset := range element {
				offsets = append(offsets, base+uintptr(i)*t.Elem().Size()+offset)
			}
		}
	}
	return offsets
}
