package value

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// Difference is a field that two values disagree on.
type Difference struct {
	Path   string // such as ".Pos.X"
	Offset int
	Type   *schema.Type
	A, B   string
}

// Compare lists the fields in which the values at a and b differ, leaving out those that are never carried.
func Compare(t *schema.Type, a, b unsafe.Pointer) []Difference { return compare(nil, "", 0, t, a, b) }

func compare(found []Difference, path string, offset int, t *schema.Type, a, b unsafe.Pointer) []Difference {
	switch {
	case t.Kind >= schema.Anchor || t.Kind == schema.Func:
	case t.Kind == schema.Struct:
		for _, f := range t.Fields {
			found = compare(found, path+"."+f.Name, offset+f.Offset, f.Type, unsafe.Add(a, f.Offset), unsafe.Add(b, f.Offset))
		}
	case t.Plain() && bytes.Equal(bytesAt(a, t.Size), bytesAt(b, t.Size)): // which a NaN passes
	case !reflect.DeepEqual(valueAt(t, a).Interface(), valueAt(t, b).Interface()):
		found = append(found, Difference{path, offset, t, Format(t, a), Format(t, b)})
	}
	return found
}

// Format returns a short text for a value.
func Format(t *schema.Type, at unsafe.Pointer) string {
	v := valueAt(t, at)
	switch {
	case t.Kind == schema.String:
		return fmt.Sprintf("%.60q", v.String())
	case t.Enum != nil:
		n := readNumber(t, bytesAt(at, t.Size))
		for _, c := range t.Enum.Constants {
			if c.Value == n.bits {
				return c.Name
			}
		}
	case t.Links && (t.Kind != schema.Slice || t.Elem.Links): // printing could follow a cycle
		if t.Kind == schema.Slice || t.Kind == schema.Map {
			return fmt.Sprintf("a %v of %d", t, v.Len())
		}
		if v.IsZero() {
			return "zero"
		}
		return "a " + t.String()
	}
	return fmt.Sprintf("%.60s", fmt.Sprintf("%+v", v.Interface()))
}

// IsZero reports whether the value at an address is its type's zero value.
func IsZero(t *schema.Type, at unsafe.Pointer) bool { return valueAt(t, at).IsZero() }

// Follow gives the fields of *live that differ between *old and *new a copy of their new value.
// With gently, those that no longer have their old value stay.
func Follow(live, old, new any, gently bool) {
	t := Describe(reflect.TypeOf(live).Elem())
	at := func(pointer any, offset int) unsafe.Pointer {
		return unsafe.Add(reflect.ValueOf(pointer).UnsafePointer(), offset)
	}
	for _, d := range Compare(t, at(old, 0), at(new, 0)) {
		if !gently || len(Compare(d.Type, at(live, d.Offset), at(old, d.Offset))) == 0 {
			Copy(d.Type.Go, at(live, d.Offset), at(new, d.Offset))
		}
	}
}
