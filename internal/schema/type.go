// Package schema describes Go types as plain values, and works out from two descriptions the plan
// that turns values of one into values of the other. It touches no values itself.
package schema

import (
	"reflect"
	"strings"
)

// Kind is how values of a type are carried. The numbers are part of the snapshot format.
type Kind uint8

// The kinds.
const (
	Bool Kind = iota + 1
	Int
	Uint
	Float
	Array // also complex numbers, as two floats
	Struct
	String
	Pointer
	Slice
	Map
	Interface
	Func
	Marshaled // another module's type that encodes itself
	Anchor    // a pointer to something that every process has one of, such as the scene
	Foreign   // cannot leave its process: a channel, a file, an image on the GPU
	Fresh     // starts afresh, and nothing is lost by that: a lock
	Skipped   // the game asked that it not be carried
)

// Type describes one type. Descriptions from one Catalog or one snapshot are equal only if their pointers are.
type Type struct {
	Name      string // with full package paths, and the same under go run and go test
	Kind      Kind
	Size      int
	Len       int   // of an array
	Key, Elem *Type // of an array, pointer, slice or map
	Fields    []Field
	Enum      *Enum
	Signature string // of a func
	Named     bool
	Own       bool   // declared by the game
	Place     string // where it is declared, if that is known

	Go    reflect.Type // nil in a description read from a snapshot
	Slots []Slot       // the parts that are not plain bytes; an array of such parts is one slot
	Links bool         // whether a slot can lead to other values
}

// Field describes one field of a struct.
type Field struct {
	Name     string
	Offset   int
	Type     *Type
	Embedded bool
	Was      string // the tag was:"Old"
	DropKeys bool   // the tag reload:"dropkeys"
}

// Slot is a part of a value that cannot be copied as bytes.
type Slot struct {
	Offset int
	Type   *Type
}

// Enum names the values of an integer type.
type Enum struct {
	Constants []Constant // in order of declaration
	Flags     bool       // values are sets of bits
}

// Constant is one value of an enum. A negative value is stored sign-extended.
type Constant struct {
	Name  string
	Value uint64
}

// Plain reports whether a value is nothing but its bytes.
func (t *Type) Plain() bool { return len(t.Slots) == 0 }

// Stride is the room that one value takes in a snapshot. It is never zero, so
// that the size of a snapshot bounds the number of values in it.
func (t *Type) Stride() int { return max(t.Size, 1) }

// Short returns a name as the game's main package would write it.
func Short(name string) string {
	return mapNames(name, func(n string) string { return strings.TrimPrefix(n[strings.LastIndex(n, "/")+1:], "main.") })
}

// String returns the short name.
func (t *Type) String() string { return Short(t.Name) }

// finish derives Slots and Links, which those of the type's inline parts must have already.
func (t *Type) finish() {
	switch t.Kind {
	case Bool, Int, Uint, Float:
	case Struct:
		for _, f := range t.Fields {
			for _, s := range f.Type.Slots {
				t.Slots = append(t.Slots, Slot{f.Offset + s.Offset, s.Type})
			}
			t.Links = t.Links || f.Type.Links
		}
	case Array:
		if t.Len > 0 && !t.Elem.Plain() {
			t.Slots, t.Links = []Slot{{0, t}}, t.Elem.Links
		}
	default:
		if t.Size > 0 {
			t.Slots = []Slot{{0, t}}
		}
		t.Links = t.Kind == Pointer || t.Kind == Slice || t.Kind == Map || t.Kind == Interface
	}
}

// Contains reports whether n values of part lie at offset within a t.
func (t *Type) Contains(offset int, part *Type, n int) bool {
	if t == part && offset == 0 && n == 1 {
		return true
	}
	switch t.Kind {
	case Array:
		return Within(t.Elem, t.Len, offset, part, n)
	case Struct:
		for _, f := range t.Fields {
			if offset >= f.Offset && offset < f.Offset+f.Type.Size {
				return f.Type.Contains(offset-f.Offset, part, n)
			}
		}
	}
	return false
}

// Within reports whether n values of part lie at offset within count values of t.
func Within(t *Type, count, offset int, part *Type, n int) bool {
	if t.Size == 0 || offset+n*part.Size > count*t.Size {
		return false
	}
	return t == part && offset%t.Size == 0 || t.Contains(offset%t.Size, part, n)
}
