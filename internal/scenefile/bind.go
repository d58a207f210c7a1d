package scenefile

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/schema"
)

// bindKeyed binds the value of a component or field, and notes its key if that is the nearest to a fault.
func (b *binder) bindKeyed(s *shape, v reflect.Value, key, n *node) {
	failures, ignored := b.failures, b.component.ignored
	if b.bind(s, v, n); b.failures > failures && b.component.ignored == ignored {
		b.component.ignored++
		b.ignore(key)
	}
}

// bind lays n over v: field by field for a struct, and whole for anything else.
func (b *binder) bind(s *shape, v reflect.Value, n *node) {
	var err error
	switch {
	case s.form == unwritable:
		err = fmt.Errorf("a file cannot set a %s; set it in code", schema.Short(schema.NameOf(s.Type)))
	case n.kind == null && (s.form == asString || s.Type == reflect.TypeFor[assets.Handle]() || s.form == asReference || s.form >= asList):
		v.SetZero()
	case n.kind == null && s.form == asFields:
	case s.form == asAnything:
		b.bindAnything(v, n)
	case s.form == asPointer:
		if v.IsNil() {
			v.Set(reflect.New(s.Elem()))
		}
		b.bind(s.elem, v.Elem(), n)
	case n.kind == mapping && (s.form == asFields || s.fields != nil):
		b.bindFields(s, v, n)
	case s.form == asFields && s.vector && n.kind == list:
		b.bindVector(s, v, n, n.items)
	case s.form == asFields && s.vector && n.kind == scalar && strings.ContainsAny(n.text, ", "):
		b.bindVector(s, v, n, split(n, ", ()"))
	case s.form == asMap && n.kind == mapping:
		b.bindMap(s, v, n)
	case s.form == asList && (n.kind == list || s.Kind() == reflect.Slice && s.elem.form == asString && n.kind == scalar):
		b.bindList(s, v, n)
	case s.form == asColor:
		err = setColor(v, n)
	case s.form == asInteger && s.enum != nil && n.kind == list:
		err = setFlags(s, v, n.items)
	case n.kind != scalar || s.form >= asFields:
		err = mismatch(s, n)
	case s.form == asReference:
		err = b.setReference(v, n)
	case s.form == asText:
		if err = setText(s, v, n); s.Type == reflect.TypeFor[assets.Handle]() && err == nil && !v.IsZero() {
			b.Assets = append(b.Assets, Outside{b.position(n), fmt.Sprint(v)})
		}
	default:
		err = setScalar(s, v, n)
	}
	if err != nil {
		b.fail(n, "%v", err)
	}
}

func mismatch(s *shape, n *node) error {
	want := map[form]string{asBool: "true or false", asInteger: "a whole number", asFloat: "a number", asString: "text", asText: "text",
		asDuration: "a time such as 1.5s or 200ms", asReference: "the path of an object", asList: "a list", asMap: "a mapping", asFields: "{}"}[s.form]
	if names := slices.Collect(s.fieldNames()); s.form == asFields && len(names) > 0 {
		want = fmt.Sprintf("fields, such as {%s: …}", names[0])
	} else if s.isNumber() && s.form == asText {
		want = "a number"
	} else if s.enum != nil {
		want = "a name, such as " + s.enum.Constants[0].Name
	}
	return fmt.Errorf("want %s, not %v", want, n)
}

func setText(s *shape, v reflect.Value, n *node) error {
	read := reflect.New(s.Type)
	err := read.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(n.text))
	if err == nil {
		v.Set(read.Elem())
	} else if s.isNumber() {
		return mismatch(s, n)
	}
	return err
}

// split returns the words of a scalar.
func split(n *node, separators string) (words []*node) {
	for word := range strings.FieldsFuncSeq(n.text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		words = append(words, &node{kind: scalar, line: n.line, column: n.column, text: strings.TrimSpace(word)})
	}
	return words
}

// in returns the field of a struct, be it exported or not.
func (f *field) in(v reflect.Value) reflect.Value {
	return reflect.NewAt(f.Type, unsafe.Add(v.Addr().UnsafePointer(), f.offset)).Elem()
}

func (b *binder) bindFields(s *shape, v reflect.Value, n *node) {
	given := make([]*field, 0, 8)
	for key, item := range n.pairs() {
		f := s.byName[key.text]
		if f == nil {
			f = s.byName[fold(key.text)]
		}
		if f == nil || b.skips(key) {
			b.unknownField(s, key, item)
			continue
		} else if slices.Contains(given, f) {
			b.fail(key, "%s is given twice", lowerCamel(f.name))
			continue
		} else if f.was != "" && fold(key.text) != fold(f.name) {
			b.renamed(key, lowerCamel(f.name))
		}
		given, b.where = append(given, f), append(b.where, key.text)
		b.component.stated++
		b.bindKeyed(f.shape, f.in(v), key, item)
		b.where = b.where[:len(b.where)-1]
	}
}

func (b *binder) unknownField(s *shape, key, item *node) {
	b.component.ignored++
	b.ignore(key)
	if _, err := strconv.Atoi(key.text); err == nil && item.kind == null {
		b.fail(key, "there is no field %s; write decimals with a point, not a comma", key.text)
	} else if strings.Contains(key.text, ":") {
		b.fail(key, "there is no field %s; put a space after the colon", key.text)
	}
	b.report(key, true, func() string {
		hint := fault.Suggest(key.text, s.fieldNames())
		if names := slices.Collect(s.fieldNames()); hint == "" && len(names) > 0 {
			hint = "; the fields are " + strings.Join(names, ", ")
		}
		return "there is no field " + key.text + hint
	})
}

func (b *binder) bindVector(s *shape, v reflect.Value, n *node, numbers []*node) {
	if len(numbers) < 2 || len(numbers) > len(s.fields) {
		b.fail(n, "want the numbers %s, not %d of them", strings.Join(slices.Collect(s.fieldNames()), ", "), len(numbers))
		return
	}
	for i, number := range numbers {
		b.component.stated++
		b.bind(s.fields[i].shape, s.fields[i].in(v), number)
	}
}

func (b *binder) bindList(s *shape, v reflect.Value, n *node) {
	items := itemsOf(n)
	if s.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(s.Type, len(items), len(items)))
	} else if v.SetZero(); len(items) > s.Len() {
		b.fail(items[s.Len()], "the list has room for %d, not %d", s.Len(), len(items))
		return
	}
	for i, item := range items {
		b.bind(s.elem, v.Index(i), item)
	}
}

func (b *binder) bindMap(s *shape, v reflect.Value, n *node) {
	v.Set(reflect.MakeMapWithSize(s.Type, len(n.items)/2))
	for key, item := range n.pairs() {
		k, elem, failures := reflect.New(s.Key()).Elem(), reflect.New(s.Elem()).Elem(), b.failures
		if b.bind(s.key, k, key); b.failures == failures && v.MapIndex(k).IsValid() {
			b.fail(key, "%s is given twice", key.text)
		}
		b.bind(s.elem, elem, item)
		v.SetMapIndex(k, elem)
	}
}

// bindAnything gives an interface the value that the YAML has by itself.
func (b *binder) bindAnything(v reflect.Value, n *node) {
	var natural any = n.text
	if i, err := strconv.Atoi(n.text); err == nil {
		natural = i
	} else if f, err := strconv.ParseFloat(n.text, 64); err == nil && strings.ContainsAny(n.text, "0123456789") {
		natural = f
	} else if n.text == "true" || n.text == "false" {
		natural = n.text == "true"
	}
	if n.kind == scalar {
		if n.quoted {
			natural = n.text
		}
		v.Set(reflect.ValueOf(natural))
		return
	}
	t := map[nodeKind]reflect.Type{list: reflect.TypeFor[[]any](), mapping: reflect.TypeFor[map[string]any]()}[n.kind]
	container := reflect.New(t).Elem()
	b.bind(b.types.shapeOf(t), container, n)
	v.Set(container)
}
