package scenefile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/value"
)

// Template is a file's objects, ready to be copied into a world. With faults, it holds what could be read.
type Template struct {
	*tree
	Ignored []Position // the components and fields that could not be used
	Outside []Outside
	Assets  []Outside
	Fixes   []Fix // for former names
}

// Component is the default of a type with what the files say laid over it.
type Component struct {
	Kind   *Kind
	Value  any  // a pointer
	Refers bool // it holds placeholders; see Template.Target

	stated, ignored int // how many of its fields could be used, and how many not
}

// Outside is a reference to what the file does not hold: an asset or, from a prefab, an object in the scene around it.
type Outside struct {
	Position
	Path string
}

// Position is a place in a file.
type Position struct {
	File         string
	Line, Column int
}

// Compile makes a template of a file and its prefabs: from the texts or, if there are none, as they are now.
// It passes over the keys at the given positions.
func (l *Library) Compile(name string, texts []Text, types *Types, skip []Position) *Template {
	b := &binder{Template: &Template{tree: l.expand(name, texts)}, types: types, skip: map[Position]bool{}, told: map[Position]bool{}, ignored: map[Position]bool{}}
	for _, p := range skip {
		b.skip[p] = true
	}
	for b.object = range b.Objects {
		for _, b.layer = range b.Objects[b.object].layers {
			b.bindLayer()
		}
	}
	b.Faults = b.Faults.Sorted()
	return b.Template
}

// Placeholder returns the template of a prefab that cannot be read: one empty object.
func Placeholder(name string) *Template {
	d := &declared{file: &document{path: name}, at: new(node)}
	return &Template{tree: &tree{Path: name, Objects: []Object{{Parent: None, layers: []*declared{d}}}, top: []int{0}}}
}

// binder turns declarations into values.
type binder struct {
	*Template
	types               *Types
	skip, told, ignored map[Position]bool
	targets             map[string][]int // of paths from the top
	failures            int
	find                func(path string) (ecs.Entity, bool) // if set, references are to live objects

	object    int
	layer     *declared
	component *Component
	where     []string // the component and fields being set
}

func (b *binder) position(n *node) Position {
	return Position{b.layer.file.path, int(n.line), int(n.column)}
}

// report notes a fault once, however many instances repeat it. The message is only made then.
func (b *binder) report(at *node, minor bool, message func() string) {
	if p := b.position(at); !b.told[p] {
		b.told[p] = true
		place := b.pathOf(b.object)
		if len(b.where) > 0 {
			place += ": " + strings.Join(b.where, ".")
		}
		b.Faults = append(b.Faults, fault.Fault{File: p.File, Line: p.Line, Column: p.Column, Message: place + ": " + message() + b.layer.file.oddSpaceOn(at.line), Minor: minor})
	}
}

func (b *binder) fail(at *node, format string, args ...any) {
	b.failures++
	b.report(at, false, func() string { return fmt.Sprintf(format, args...) })
}

func (b *binder) ignore(key *node) {
	if p := b.position(key); !b.ignored[p] {
		b.ignored[p], b.Ignored = true, append(b.Ignored, p)
	}
}

func (b *binder) skips(key *node) bool { return len(b.skip) > 0 && b.skip[b.position(key)] }

// renamed notes a key that works, but under a former name.
func (b *binder) renamed(key *node, now string) {
	b.report(key, true, func() string {
		b.Fixes = append(b.Fixes, Fix{b.position(key), key.text, now})
		return fmt.Sprintf(`%s is now called %s; "sandbox check -fix" rewrites it`, key.text, now)
	})
}

func (b *binder) bindLayer() {
	d := b.layer
	b.where = b.where[:0]
	if d.name != nil {
		b.set(b.types.name, d.name, d.name)
	}
	if d.tags != nil {
		b.set(b.types.tags, d.tags, d.tags)
	}
	if enabled := true; d.enabled != nil {
		b.where = append(b.where, "enabled")
		b.bind(b.types.shapeOf(reflect.TypeFor[bool]()), reflect.ValueOf(&enabled).Elem(), d.enabled)
		if b.where = b.where[:0]; enabled {
			b.drop(b.types.disabled)
		} else {
			b.set(b.types.disabled, d.enabled, new(node))
		}
	}
	for _, name := range d.without {
		b.drop(b.kind(name))
	}
	var given []*Kind
	for key, n := range d.component.pairs() {
		k := b.kind(key)
		if k != nil && slices.Contains(given, k) {
			b.fail(key, "%s is given twice; an object has one component of a type, so put more on children", k.name)
		} else if k != nil {
			given, b.where = append(given, k), append(b.where, k.name)
			b.set(k, key, n)
			b.where = b.where[:0]
		}
	}
}

// kind returns the component that a key names, or nil.
func (b *binder) kind(key *node) *Kind {
	found := b.types.lookUp(key.text)
	switch former := b.types.renamed[fold(key.text)]; {
	case b.skips(key):
	case len(found) == 1:
		return found[0]
	case len(found) > 1:
		b.fail(key, "%s could be %s or %s; write one of those", key.text, found[0].name, found[1].name)
	case former != nil:
		b.renamed(key, former.name)
		return former
	default:
		b.report(key, true, func() string { return b.types.unknown(key.text) })
	}
	b.Objects[b.object].unknown++
	b.ignore(key)
	return nil
}

func (b *binder) drop(k *Kind) {
	o := &b.Objects[b.object]
	o.Components = slices.DeleteFunc(o.Components, func(c Component) bool { return c.Kind == k })
}

func (b *binder) set(k *Kind, key, n *node) {
	o := &b.Objects[b.object]
	if b.component = o.Component(k); b.component == nil {
		fresh := reflect.NewAt(k.Type.Go, value.Clone(k.Type.Go, reflect.ValueOf(k.Default).UnsafePointer()))
		o.Components = append(o.Components, Component{Kind: k, Value: fresh.Interface()})
		b.component = &o.Components[len(o.Components)-1]
	}
	if n.kind != null {
		b.bindKeyed(b.types.shapeOf(k.Type.Go), reflect.ValueOf(b.component.Value).Elem(), key, n)
	}
}

// Component returns the object's component of a kind, or nil.
func (o *Object) Component(k *Kind) *Component {
	for i := range o.Components {
		if o.Components[i].Kind == k {
			return &o.Components[i]
		}
	}
	return nil
}
