package scenefile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
)

// Access is a scene.Local, through which the sandbox's inspector reaches what a scene knows of its files.
type Access struct {
	Library *Library
	Types   func() *Types
	Kinds   func() ([]ecs.Kind, []*Kind)
	Origin  func(ecs.Entity) (_ *Template, object int) // nil for an object that no file made
}

// Field is one part of a live value.
type Field struct {
	Path    string      `json:"path"`
	Label   string      `json:"-"`
	Depth   int         `json:"-"`
	Form    string      `json:"type"`  // bool, integer, number, text, enum, color or yaml; group, or fixed, if it cannot be set
	Value   string      `json:"value"` // YAML, but for a text
	Options []string    `json:"options,omitempty"`
	Range   *[2]float64 `json:"range,omitempty"`
}

// WithEnums returns types that also know the constants of enums without a String method.
func (ts *Types) WithEnums(enumOf func(reflect.Type) *schema.Enum) *Types {
	with := *ts
	with.shapes, with.enumOf = map[reflect.Type]*shape{}, enumOf
	return &with
}

// Name returns how a file names a component.
func (k *Kind) Name() string { return cmp.Or(k.name, k.Type.Go.Name()) }

// Limits of what Fields lists.
const mostFields, mostItems, longestValue = 400, 64, 4096

// Fields lists a value, and then its parts.
func (ed Editor) Fields(name string, pointer any) (list []Field) {
	v := reflect.ValueOf(pointer).Elem()
	return ed.appendFields(nil, Field{Path: name, Label: name}, ed.shapeOf(v.Type()), v)
}

func (ed Editor) appendFields(list []Field, f Field, s *shape, v reflect.Value) []Field {
	for (s.form == asPointer || s.form == asAnything) && !v.IsNil() && f.Depth < deepest {
		if v, s = addressable(v.Elem()), ed.shapeOf(v.Elem().Type()); s.form == asPointer {
			f.Depth++
		}
	}
	if !s.hasParts() || s.form == asPointer {
		return append(list, ed.leaf(f, s, v))
	}
	if f.Form = "group"; s.form != asFields {
		f.Value = fmt.Sprintf("%d items", v.Len())
	}
	list = append(list, f)
	add := func(step, limits string, s *shape, v reflect.Value) {
		part := Field{Path: f.Path + "." + strings.ReplaceAll(step, ".", `\.`), Label: step, Depth: f.Depth + 1}
		if r := new([2]float64); limits != "" {
			if _, err := fmt.Sscanf(strings.Replace(limits, ",", " ", 1), "%g %g", &r[0], &r[1]); err == nil && r[0] < r[1] {
				part.Range = r
			}
		}
		if len(list) < mostFields && part.Depth < deepest {
			list = ed.appendFields(list, part, s, v)
		}
	}
	switch s.form {
	case asFields:
		for _, field := range s.own() {
			add(lowerCamel(field.name), field.limits, field.shape, field.in(v))
		}
	case asList:
		for i := range min(v.Len(), mostItems) {
			add(strconv.Itoa(i), "", s.elem, v.Index(i))
		}
	case asMap:
		if v.Len() > 100*mostItems { // which would take too long to sort
			break
		}
		keys := ed.keys(s, v)
		for _, key := range keys[:min(len(keys), mostItems)] {
			add(key.text, "", s.elem, addressable(v.MapIndex(key.Value)))
		}
	}
	return list
}

func (s *shape) hasParts() bool { return s.form >= asFields && s.form <= asPointer }

type mapKey struct {
	reflect.Value
	text string
}

func (ed Editor) keys(s *shape, v reflect.Value) (keys []mapKey) {
	for _, key := range v.MapKeys() {
		if v.MapIndex(key).IsValid() {
			keys = append(keys, mapKey{key, unquote(ed.format(s.key, addressable(key), 0))})
		}
	}
	slices.SortFunc(keys, func(a, b mapKey) int { return strings.Compare(a.text, b.text) })
	return keys
}

func unquote(yaml string) string {
	if text, err := strconv.Unquote(yaml); err == nil {
		return text
	}
	return yaml
}

func (s *shape) isText() bool {
	return s.form == asString || s.form == asReference || s.form == asColor || s.form == asText && !s.isNumber()
}

func (ed Editor) leaf(f Field, s *shape, v reflect.Value) Field {
	if f.Value, f.Form = ed.format(s, v, 0), "yaml"; s.isText() {
		f.Value, f.Form = unquote(f.Value), "text"
	}
	switch {
	case s.form == unwritable:
		f.Form, f.Value = "fixed", schema.Short(schema.NameOf(s.Type))
	case len(f.Value) > longestValue:
		f.Form, f.Value = "fixed", fmt.Sprintf("%d characters", utf8.RuneCountInString(f.Value))
	case s.form == asBool:
		f.Form = "bool"
	case s.form == asColor:
		f.Form = "color"
	case s.form == asInteger && s.enum != nil:
		if f.Options = s.constantNames(); !s.enum.Flags {
			f.Form = "enum"
		}
	case s.form == asInteger:
		f.Form = "integer"
	case s.isNumber():
		f.Form = "number"
	}
	return f
}

// Steps splits a path at its dots, but for those after a backslash.
func Steps(path string) []string {
	steps := strings.Split(strings.ReplaceAll(path, `\.`, "\x00"), ".")
	for i := range steps {
		steps[i] = strings.ReplaceAll(steps[i], "\x00", ".")
	}
	return steps
}

// visit calls use with a part of a value. What it writes there takes effect, within a map too.
func (ed Editor) visit(s *shape, v reflect.Value, steps []string, use func(*shape, reflect.Value) error) error {
	switch {
	case len(steps) == 0:
		return use(s, v)
	case s.form == asPointer && !v.IsNil():
		return ed.visit(s.elem, v.Elem(), steps, use)
	case s.form == asAnything && !v.IsNil():
		content := addressable(v.Elem())
		defer v.Set(content)
		return ed.visit(ed.shapeOf(content.Type()), content, steps, use)
	case s.form == asList:
		if i, err := strconv.Atoi(steps[0]); err == nil && i >= 0 && i < v.Len() {
			return ed.visit(s.elem, v.Index(i), steps[1:], use)
		}
	case s.form == asMap:
		for _, key := range ed.keys(s, v) {
			if key.text == steps[0] {
				item := addressable(v.MapIndex(key.Value))
				defer v.SetMapIndex(key.Value, item)
				return ed.visit(s.elem, item, steps[1:], use)
			}
		}
	case s.fields != nil:
		f, err := s.field(steps[0])
		if err != nil {
			return err
		}
		return ed.visit(f.shape, f.in(v), steps[1:], use)
	}
	return fmt.Errorf("there is no item %s", steps[0])
}

// Get returns a part of a value as [Field] has it.
func (ed Editor) Get(pointer any, steps []string) (text string, err error) {
	v := reflect.ValueOf(pointer).Elem()
	err = ed.visit(ed.shapeOf(v.Type()), v, steps, func(s *shape, v reflect.Value) error {
		if text = ed.format(s, v, 0); s.isText() {
			text = unquote(text)
		}
		return nil
	})
	return text, err
}

// Set changes a part of a value to a text such as Get returns. After an error nothing has changed.
func (ed Editor) Set(pointer any, steps []string, text string) error {
	v := reflect.ValueOf(pointer).Elem()
	return ed.visit(ed.shapeOf(v.Type()), v, steps, func(s *shape, v reflect.Value) error {
		d, n := &document{text: text}, &node{kind: scalar, text: text}
		if !s.isText() || s.form == asColor && strings.HasPrefix(text, "[") {
			if n = d.parseYAML(); len(d.faults) > 0 {
				return errors.New(d.faults[0].Message)
			}
		}
		// It is tried on a copy first. The value itself is then bound, so that what it points to stays shared.
		for _, target := range []reflect.Value{reflect.NewAt(s.Type, value.Clone(s.Type, v.Addr().UnsafePointer())).Elem(), v} {
			b := &binder{Template: Placeholder(""), types: ed.Types, told: map[Position]bool{}, ignored: map[Position]bool{}, layer: &declared{file: d}, component: new(Component), find: ed.Find}
			if b.bind(s, target, n); len(b.Faults) > 0 {
				return errors.New(strings.TrimPrefix(b.Faults[0].Message, b.pathOf(0)+": "))
			}
		}
		return nil
	})
}
