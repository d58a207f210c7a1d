package schema

import (
	"encoding"
	"encoding/gob"
	"reflect"
	"slices"
	"strings"
)

// Declared is what only the source says about a named type.
type Declared struct {
	Enum  *Enum
	Skip  bool // under //molt:skip
	Place string
}

// Catalog describes the types of this process. Set its fields before the first call; the zero value works.
type Catalog struct {
	Declared map[string]Declared // by Name
	Packages []string            // whose types are looked into, besides those of the main module and molt
	Replaced []string            // those of them that were loaded in place of the program's own

	ByString    bool // enums are the types whose String method names their values
	IgnoreSkips bool // describe fields tagged reload:"-" like any other

	types      map[reflect.Type]*Type
	unfinished []*Type
	finished   map[*Type]bool
	byName     map[string][]reflect.Type
}

// Of returns the description of t.
func (c *Catalog) Of(t reflect.Type) *Type {
	if d := c.types[t]; d != nil {
		return d
	}
	if c.types == nil {
		c.types, c.finished = map[reflect.Type]*Type{}, map[*Type]bool{}
	}
	d := c.describe(t)
	for _, u := range c.unfinished {
		c.finish(u)
	}
	c.unfinished = nil
	return d
}

func (c *Catalog) finish(t *Type) {
	if c.finished[t] {
		return
	}
	c.finished[t] = true
	for _, part := range t.inline() {
		c.finish(part)
	}
	t.finish()
}

// inline returns the types of the parts that lie within a value.
func (t *Type) inline() (parts []*Type) {
	if t.Kind == Array {
		return []*Type{t.Elem}
	}
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	return parts
}

func (c *Catalog) add(t reflect.Type) *Type {
	d := &Type{Name: NameOf(t), Size: int(t.Size()), Go: t, Named: t.Name() != "", Own: c.owns(t.PkgPath())}
	c.unfinished = append(c.unfinished, d)
	return d
}

func (c *Catalog) describe(t reflect.Type) *Type {
	if d := c.types[t]; d != nil {
		return d
	}
	d := c.add(t)
	c.types[t] = d
	generic, _, _ := strings.Cut(d.Name, "[")
	declared := c.Declared[generic]
	d.Place = declared.Place
	if d.Kind = c.kindOf(t); declared.Skip {
		d.Kind = Skipped
	}
	switch d.Kind {
	case Int, Uint:
		if d.Enum = declared.Enum; c.ByString {
			d.Enum = EnumOf(t)
		}
	case Func:
		d.Signature = signature(t)
	case Struct:
		c.describeFields(d)
	case Array:
		switch t.Kind() {
		case reflect.Complex64:
			d.Len, d.Elem = 2, c.describe(reflect.TypeFor[float32]())
		case reflect.Complex128:
			d.Len, d.Elem = 2, c.describe(reflect.TypeFor[float64]())
		default:
			d.Len, d.Elem = t.Len(), c.describe(t.Elem())
		}
	case Pointer, Slice, Map:
		d.Elem = c.describe(t.Elem())
		if d.Kind == Map {
			d.Key = c.describe(t.Key())
		}
		// A table of images is of no use with its images left out.
		for _, part := range []*Type{d.Elem, d.Key} {
			if part != nil && (part.Kind == Foreign || part.Kind == Skipped) {
				d.Kind, d.Elem, d.Key = part.Kind, nil, nil
			}
		}
	}
	return d
}

func (c *Catalog) describeFields(d *Type) {
	for i := range d.Go.NumField() {
		f := d.Go.Field(i)
		if f.Name == "_" && onlyNumbers(f.Type) {
			continue
		}
		field := Field{Name: f.Name, Offset: int(f.Offset), Embedded: f.Anonymous, Was: f.Tag.Get("was")}
		options := strings.Split(f.Tag.Get("reload"), ",")
		field.DropKeys = slices.Contains(options, "dropkeys")
		if f.Name == "_" || slices.Contains(options, "-") && !c.IgnoreSkips {
			field.Type = c.add(f.Type)
			field.Type.Kind = Skipped
		} else {
			field.Type = c.describe(f.Type)
		}
		d.Fields = append(d.Fields, field)
	}
}

var kinds = map[reflect.Kind]Kind{
	reflect.Bool: Bool, reflect.String: String, reflect.Float32: Float, reflect.Float64: Float,
	reflect.Int: Int, reflect.Int8: Int, reflect.Int16: Int, reflect.Int32: Int, reflect.Int64: Int,
	reflect.Uint: Uint, reflect.Uint8: Uint, reflect.Uint16: Uint, reflect.Uint32: Uint, reflect.Uint64: Uint, reflect.Uintptr: Uint,
	reflect.Complex64: Array, reflect.Complex128: Array, reflect.Array: Array, reflect.Struct: Struct,
	reflect.Pointer: Pointer, reflect.Slice: Slice, reflect.Map: Map, reflect.Interface: Interface, reflect.Func: Func,
	reflect.Chan: Foreign, reflect.UnsafePointer: Foreign,
}

const molt = "github.com/molt-engine/molt"

// IsMolts reports whether a type is declared in molt's module, but for its main packages.
func IsMolts(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), molt+"/") && !strings.HasPrefix(t.String(), "main.")
}

var anchorTypes = []string{molt + "/ecs.World", molt + "/scene.Scene", molt + "/scene.App"}

var freshTypes = []string{"sync.Mutex", "sync.RWMutex", "sync.Once", "sync.WaitGroup", "sync.Pool"}

// dataPackages hide their fields but hold only data.
var dataPackages = []string{"math/rand", "math/rand/v2", "internal/chacha8rand", "container/list", "container/ring", "bytes", "strings"}

func (c *Catalog) kindOf(t reflect.Type) Kind {
	if t.Kind() == reflect.Pointer && slices.Contains(anchorTypes, NameOf(t.Elem())) {
		return Anchor
	}
	if t.Kind() != reflect.Struct {
		return kinds[t.Kind()]
	}
	if slices.Contains(freshTypes, t.PkgPath()+"."+t.Name()) {
		return Fresh
	}
	for i := range t.NumField() {
		hiddenBy := t.Field(i).PkgPath
		if hiddenBy == "" || t.Field(i).Name == "_" || c.owns(hiddenBy) || slices.Contains(dataPackages, hiddenBy) {
			continue
		}
		switch p := reflect.PointerTo(t); {
		case onlyNumbers(t):
			return Struct
		case implements[encoding.BinaryMarshaler, encoding.BinaryUnmarshaler](p),
			implements[gob.GobEncoder, gob.GobDecoder](p),
			implements[encoding.TextMarshaler, encoding.TextUnmarshaler](p):
			if t.Size() >= 8 { // its slot in a snapshot holds an offset
				return Marshaled
			}
		}
		return Foreign
	}
	return Struct
}

func implements[A, B any](t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[A]()) && t.Implements(reflect.TypeFor[B]())
}

// onlyNumbers reports whether t has no references, counting a uintptr as a handle of the system's.
func onlyNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if !onlyNumbers(t.Field(i).Type) {
				return false
			}
		}
		return true
	case reflect.Array:
		return t.Len() == 0 || onlyNumbers(t.Elem())
	}
	return t.Kind() <= reflect.Complex128 && t.Kind() != reflect.Uintptr
}

func (c *Catalog) owns(path string) bool {
	if path == "" {
		return false
	}
	path = strings.TrimSuffix(path, "_test")
	within := func(module string) bool { return path == module || strings.HasPrefix(path, module+"/") }
	return path == "main" || within(molt) || within(mainModule()) || slices.Contains(c.Packages, path)
}
