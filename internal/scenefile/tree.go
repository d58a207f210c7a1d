package scenefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/fault"
)

// None is the index of no object, and the parent of those at the top.
const None = -1

// Object is one object of a file, or of a prefab within it. It comes after its parent and its elder siblings.
type Object struct {
	Parent     int
	Name, ID   string
	Components []Component

	layers   []*declared // the innermost prefab's first
	children []int
	unknown  int // components that the game does not have
}

func (o *Object) outermost() *declared { return o.layers[len(o.layers)-1] }

// Hash is of what the file that has the last word on the object says of it, but for its name and children.
func (o *Object) Hash() (hash uint64) {
	d := o.outermost()
	for _, n := range []*node{d.component, d.prefab, d.tags, d.enabled} {
		if hash = mix(hash, 1); n != nil {
			hash = mix(hash, n.hash)
		}
	}
	return hash
}

// tree is a file with its prefabs expanded.
type tree struct {
	Path    string
	Objects []Object
	Texts   []Text // of all the files that went into it
	Faults  fault.List

	top   []int
	named map[int]map[string][]int // by parent, and then by name and by id; filled as references need it
}

type expander struct {
	*tree
	read     func(name string) (*document, error)
	measured map[string]*measure
	open     []string // the prefabs being measured
}

// measure is how large a file is with its prefabs expanded.
type measure struct {
	*document
	objects, values, depth int
}

// expand reads a file and its prefabs from the texts or, if there are none, as they are now.
func (l *Library) expand(name string, texts []Text) *tree {
	x := &expander{tree: &tree{Path: name}, measured: map[string]*measure{}}
	x.read = func(name string) (*document, error) {
		if i := slices.IndexFunc(texts, func(t Text) bool { return t.Path == name }); i >= 0 {
			return l.document(name, texts[i].Text), nil
		}
		text, err := l.text(name)
		if err != nil {
			return nil, err
		}
		return l.document(name, text), nil
	}
	m, err := x.measure(name)
	if err != nil {
		x.Faults = fault.List{{Message: err.Error()}}
	} else if m.objects <= MaxObjects && m.values <= MaxValues && m.depth <= MaxDepth {
		x.Objects = make([]Object, 0, m.objects)
		for _, d := range m.document.objects {
			x.add(d, None)
		}
	}
	return x.tree
}

// measure reads a file and its prefabs, each once, and reports cycles and sizes past the limits.
func (x *expander) measure(name string) (*measure, error) {
	if i := slices.Index(x.open, name); i >= 0 {
		return nil, fmt.Errorf("the prefab contains itself: %s > %s", strings.Join(x.open[i:], " > "), name)
	} else if len(x.open) > MaxDepth {
		return nil, fmt.Errorf("%s", tooDeep)
	} else if m := x.measured[name]; m != nil {
		return m, nil
	}
	d, err := x.read(name)
	if err != nil {
		return nil, err
	}
	x.Texts, x.Faults, x.open = append(x.Texts, Text{name, d.text}), append(x.Faults, d.faults...), append(x.open, name)
	m := &measure{document: d, values: d.values}
	x.measureObjects(m, d.objects, 1)
	x.measured[name], x.open = m, x.open[:len(x.open)-1]
	return m, nil
}

func (m *measure) excess() string {
	switch {
	case m.objects > MaxObjects:
		return tooManyObjects
	case m.values > MaxValues:
		return fmt.Sprintf("with its prefabs written out, this has more than %d values", MaxValues)
	case m.depth > MaxDepth:
		return tooDeep
	}
	return ""
}

func (x *expander) measureObjects(m *measure, objects []*declared, depth int) {
	for _, d := range objects {
		if m.excess() != "" {
			return
		}
		inner := &measure{objects: 1}
		if d.prefabPath != "" {
			if found, err := x.measure(d.prefabPath); err != nil {
				x.Faults = append(x.Faults, m.fault(d.prefab, "%v", err))
			} else {
				inner = found
			}
		}
		m.objects, m.values, m.depth = m.objects+max(1, inner.objects), m.values+inner.values, max(m.depth, depth+inner.depth)
		if m.excess() != "" && inner.excess() == "" {
			x.Faults = append(x.Faults, m.fault(d.at, "%s", m.excess()))
		}
		x.measureObjects(m, d.children, depth+1)
	}
}

func (x *expander) add(d *declared, parent int) {
	i := len(x.Objects)
	if x.Objects = append(x.Objects, Object{Parent: parent}); parent == None {
		x.top = append(x.top, i)
	} else {
		x.Objects[parent].children = append(x.Objects[parent].children, i)
	}
	x.layer(i, d, true)
}

// layer lays a declaration over an object, on top of its prefab's.
func (x *expander) layer(i int, d *declared, withPrefab bool) {
	if m := x.measured[d.prefabPath]; withPrefab && m != nil && len(m.document.objects) == 1 && !slices.Contains(x.open, m.path) {
		x.open = append(x.open, m.path)
		x.layer(i, m.document.objects[0], true)
		x.open = x.open[:len(x.open)-1]
	}
	o := &x.Objects[i]
	if o.layers = append(o.layers, d); d.name != nil {
		o.Name = d.name.text
	}
	if d.id != nil {
		o.ID = d.id.text
	}
	if len(d.children) == 0 {
		return
	}
	inherited, overridden := x.byName(o.children), map[int]bool{}
	for _, child := range d.children {
		var same []int
		if key := cmp.Or(child.id, child.name); key != nil {
			same = inherited[key.text]
		}
		switch {
		case len(same) == 0 || child.prefab != nil && !x.Objects[same[0]].isInstanceOf(child.prefabPath):
			x.add(child, i)
		case len(same) > 1:
			x.Faults = append(x.Faults, d.file.fault(child.at, "%s: this could override any of %d children of the prefab; give one an id there, and use that", x.pathOf(same[0]), len(same)))
		case overridden[same[0]]:
			x.Faults = append(x.Faults, d.file.fault(child.at, "%s is overridden twice; to add a child, give it another name or an id", x.pathOf(same[0])))
		default:
			overridden[same[0]] = true
			x.layer(same[0], child, false)
		}
	}
}

func (o *Object) isInstanceOf(prefab string) bool {
	return slices.ContainsFunc(o.layers, func(d *declared) bool { return d.prefabPath == prefab })
}

func (t *tree) byName(objects []int) map[string][]int {
	named := map[string][]int{}
	for _, i := range objects {
		o := &t.Objects[i]
		if o.Name != "" {
			named[o.Name] = append(named[o.Name], i)
		}
		if o.ID != "" && o.ID != o.Name {
			named[o.ID] = append(named[o.ID], i)
		}
	}
	return named
}

// Children returns the objects directly below one, or with None, those at the top.
func (t *tree) Children(i int) []int {
	if i == None {
		return t.top
	}
	return t.Objects[i].children
}

// pathOf names an object for a message.
func (t *tree) pathOf(i int) string {
	o := &t.Objects[i]
	place, _ := slices.BinarySearch(t.Children(o.Parent), i)
	name := cmp.Or(o.Name, o.ID, fmt.Sprint("object ", place+1))
	if o.Parent == None {
		return name
	}
	return t.pathOf(o.Parent) + "/" + name
}
