package scenefile

import (
	"encoding"
	"go/token"
	"image/color"
	"iter"
	"reflect"
	"slices"
	"time"
	"unicode"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
)

// form is how values of a type are written.
type form uint8

const (
	unwritable form = iota
	asBool
	asInteger
	asFloat
	asString
	asText // by UnmarshalText
	asDuration
	asColor
	asReference
	asFields
	asList
	asMap
	asPointer
	asAnything
)

// shape is a Go type as a file sees it.
type shape struct {
	reflect.Type
	form      form
	fields    []*field
	byName    map[string]*field // by exact name, folded name, and folded former name
	vector    bool              // its fields are all numbers, so it can be written as a list
	key, elem *shape
	enum      *schema.Enum
	constants map[string]uint64 // by folded name
}

type field struct {
	*shape
	name, was string
	limits    string // its tag "range"
	embedded  bool
	offset    uintptr
}

var specialForms = map[reflect.Type]form{
	reflect.TypeFor[time.Duration](): asDuration, reflect.TypeFor[ecs.Entity](): asReference, reflect.TypeFor[any](): asAnything,
	reflect.TypeFor[color.RGBA](): asColor, reflect.TypeFor[color.NRGBA](): asColor, reflect.TypeFor[color.Color](): asColor,
}

func (ts *Types) shapeOf(t reflect.Type) *shape {
	if s := ts.shapes[t]; s != nil {
		return s
	}
	s := &shape{Type: t}
	ts.shapes[t] = s
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		s.form = asBool
	case zero.CanInt() || zero.CanUint():
		s.form = asInteger
		s.nameConstants(ts.enumOf)
	case zero.CanFloat():
		s.form = asFloat
	case t.Kind() == reflect.String:
		s.form = asString
	case value.Describe(t).Kind >= schema.Marshaled:
	case t.Kind() == reflect.Struct:
		s.form, s.byName = asFields, map[string]*field{}
		ts.addFields(s)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		s.form, s.elem = asList, ts.shapeOf(t.Elem())
	case t.Kind() == reflect.Map:
		s.form, s.key, s.elem = asMap, ts.shapeOf(t.Key()), ts.shapeOf(t.Elem())
	case t.Kind() == reflect.Pointer:
		s.form, s.elem = asPointer, ts.shapeOf(t.Elem())
	}
	// A struct that only embeds such a type has fields of its own to set.
	embeds := slices.ContainsFunc(s.fields, func(f *field) bool { return f.form == asText && f.embedded })
	if special, ok := specialForms[t]; ok {
		s.form = special
	} else if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) && !embeds {
		s.form = asText
	} else if t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[color.RGBA]()) {
		s.form = asColor
	}
	return s
}

func (s *shape) nameConstants(fromSource func(reflect.Type) *schema.Enum) {
	if s.enum = schema.EnumOf(s.Type); s.enum == nil && fromSource != nil {
		s.enum = fromSource(s.Type)
	}
	if s.enum != nil {
		s.constants = map[string]uint64{}
		for _, c := range slices.Backward(s.enum.Constants) {
			s.constants[fold(c.Name)] = c.Value
		}
	}
}

func (ts *Types) addFields(s *shape) {
	games := value.Describe(s.Type).Own && !schema.IsMolts(s.Type)
	var promoted []*field
	s.vector = s.NumField() > 1
	for f := range s.Fields() {
		if f.Name == "_" || !f.IsExported() && !games && !f.Anonymous {
			continue
		}
		own := &field{shape: ts.shapeOf(f.Type), name: f.Name, was: f.Tag.Get("was"), limits: f.Tag.Get("range"), embedded: f.Anonymous, offset: f.Offset}
		s.fields, s.vector = append(s.fields, own), s.vector && own.isNumber()
		for i := 0; f.Anonymous && own.form == asFields && i < len(own.fields); i++ {
			inner := *own.fields[i]
			inner.offset += f.Offset
			promoted = append(promoted, &inner)
		}
	}
	s.fields, s.vector = append(s.fields, promoted...), s.vector && len(s.fields) > 1
	// Files write Speed as speed, so that is not the name of an unexported twin.
	twin := func(f *field) bool {
		return !token.IsExported(f.name) && slices.ContainsFunc(s.fields, func(g *field) bool { return token.IsExported(g.name) && fold(g.name) == fold(f.name) })
	}
	s.fields = slices.DeleteFunc(slices.Clone(s.fields), twin)
	for _, key := range []func(*field) string{
		func(f *field) string { return f.name }, func(f *field) string { return fold(f.name) }, func(f *field) string { return fold(f.was) },
	} {
		for _, f := range s.fields {
			if key(f) != "" && s.byName[key(f)] == nil {
				s.byName[key(f)] = f
			}
		}
	}
}

// isNumber counts a wrapper of one number, such as a scale.
func (s *shape) isNumber() bool {
	return s.form == asFloat || s.form == asInteger && s.enum == nil ||
		s.form == asText && s.Kind() == reflect.Struct && s.NumField() == 1 && reflect.Zero(s.Field(0).Type).CanFloat()
}

// fieldNames yields the names as files usually spell them.
func (s *shape) fieldNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range s.fields {
			if f.form != unwritable && !yield(lowerCamel(f.name)) {
				return
			}
		}
	}
}

// lowerCamel turns MaxHP into maxHP, HP into hp and HPBar into hpBar.
func lowerCamel(name string) string {
	letters := []rune(name)
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]) && (i == 0 || i+1 == len(letters) || !unicode.IsLower(letters[i+1])); i++ {
		letters[i] = unicode.ToLower(letters[i])
	}
	return string(letters)
}
