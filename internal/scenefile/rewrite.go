package scenefile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

// Files returns the files that say something of an object, the one with the last word first.
func (t *Template) Files(object int) (paths []string) {
	for _, d := range slices.Backward(t.Objects[object].layers) {
		if !slices.Contains(paths, d.file.path) {
			paths = append(paths, d.file.path)
		}
	}
	return paths
}

// Rewrite is a change to one value of an object.
type Rewrite struct {
	Object int
	File   string // one of its Files
	Kind   *Kind  // nil for whether it is enabled
	Steps  []string
	Value  string // as Editor.Set takes it
}

// Rewrite returns the text of one of a file's texts with one value changed, and no other byte. It checks that it means just that.
func (ed Editor) Rewrite(l *Library, root string, texts []Text, r Rewrite) (string, error) {
	t := l.Compile(root, texts, ed.Types, nil)
	var d *declared
	for _, layer := range t.Objects[r.Object].layers {
		if layer.file.path == r.File {
			d = layer
		}
	}
	before := any(new(bool))
	if c := t.Objects[r.Object].Component(r.Kind); c != nil {
		before = c.Value
	} else if r.Kind != nil {
		before = r.Kind.Default
	}
	of := reflect.TypeOf(before).Elem()
	wanted := reflect.NewAt(of, value.Clone(of, reflect.ValueOf(before).UnsafePointer()))
	if err := ed.Set(wanted.Interface(), r.Steps, r.Value); err != nil {
		return "", err
	}
	text, err := ed.splice(d, r, wanted.Elem(), t)
	texts = slices.Clone(texts)
	if texts[slices.IndexFunc(texts, func(t Text) bool { return t.Path == r.File })].Text = text; err == nil {
		err = onlyChanges(t, l.Compile(root, texts, ed.Types, nil), d)
	}
	if err != nil {
		return "", fmt.Errorf("%s:%d: %w", r.File, d.at.line, err)
	}
	return text, nil
}

var errShared = errors.New("the value is written with an anchor, an alias or a layout that cannot be changed by itself; edit the file by hand")

// onlyChanges fails if an edit to a declaration has broken the file, or reached objects that it has no say in.
func onlyChanges(before, after *Template, d *declared) error {
	for _, f := range after.Faults {
		if len(after.Faults) > len(before.Faults) && !slices.ContainsFunc(before.Faults, func(g fault.Fault) bool { return f.Message == g.Message }) {
			return errors.New(f.Message)
		}
	}
	for i, o := range before.Objects {
		same := func(a, b Component) bool { return a.Kind == b.Kind && reflect.DeepEqual(a.Value, b.Value) }
		if len(after.Objects) != len(before.Objects) || !slices.Contains(o.layers, d) && !slices.EqualFunc(o.Components, after.Objects[i].Components, same) {
			return errShared
		}
	}
	return nil
}

// splice follows the path as far as the file spells it out in mappings, and writes the rest there.
func (ed Editor) splice(d *declared, r Rewrite, v reflect.Value, t *Template) (string, error) {
	s, top := ed.shapeOf(v.Type()), cmp.Or(map[*Kind]string{ed.name: "name", ed.tags: "tags", nil: "enabled"}[r.Kind], "components")
	keys, matches := []string{top}, []func(string) bool{func(key string) bool { return fold(key) == top }}
	if top == "components" {
		keys, matches = append(keys, r.Kind.name), append(matches, func(key string) bool {
			return slices.Contains(ed.lookUp(key), r.Kind) || ed.renamed[fold(key)] == r.Kind
		})
	}
	shapes, values := []*shape{s}, []reflect.Value{v}
	for _, step := range r.Steps {
		if s.form != asFields {
			break
		}
		outer := s
		f, _ := outer.field(step) // which Set has found
		keys, matches = append(keys, lowerCamel(f.name)), append(matches, func(key string) bool { named, _ := outer.field(key); return named == f })
		s, v = f.shape, f.in(v)
		shapes, values = append(shapes, s), append(values, v)
	}
	live := ed.Path
	ed.Path = func(e ecs.Entity) string { // references that the edit has not touched are still the template's
		if object, outside, ok := t.Target(store.EntityAt(&e)); ok && object != None {
			return "/" + t.pathOf(object)
		} else if ok {
			return outside
		}
		return live(e)
	}
	nested := func(from int) string {
		text := ed.format(s, v, 0)
		for _, key := range slices.Backward(keys[from:]) {
			text = "{" + Quote(key) + ": " + text + "}"
		}
		return text
	}
	src, n := newSource(d.file.text), d.at
	for i, match := range matches {
		var key, next *node
		for k, item := range n.pairs() {
			if match(k.text) && !k.before(n) {
				key, next = k, item
			}
		}
		switch level := len(shapes) - len(keys) + i; {
		case key == nil:
			return src.insert(n, Quote(keys[i])+": "+nested(i+1))
		case next.before(key):
			return "", errShared
		case next.kind == null || i == len(keys)-1:
			return src.replace(key, next, nested(i+1))
		case next.kind != mapping && level >= 0:
			return src.replace(key, next, ed.format(shapes[level], values[level], 0))
		}
		n = next
	}
	return "", errShared
}

func (n *node) before(other *node) bool {
	return n.line < other.line || n.line == other.line && n.column < other.column
}
