package scenefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/files"
)

// document is one file. It does not change once it has been parsed.
type document struct {
	path, text string
	objects    []*declared // one, in a prefab
	count      int         // of objects at any depth
	values     int
	oddSpaces  map[int32]int // by line: the column of the first
	anchors    bool
	faults     fault.List
	ids        map[string]*node
	top        *node // if its objects can be parsed one by one; see reparse
}

// declared is an object as one file states it. Each node is nil where the file is silent.
type declared struct {
	file                                       *document
	at                                         *node
	name, id, tags, enabled, prefab, component *node
	without                                    []*node
	children                                   []*declared
	prefabPath                                 string
}

// IsScene reports whether a path names a scene file.
func IsScene(name string) bool { return hasEnding(name, ".scene") }

// IsPrefab reports whether a path names a prefab file.
func IsPrefab(name string) bool { return hasEnding(name, ".prefab") }

// IsSceneOrPrefab reports whether a path names either.
func IsSceneOrPrefab(name string) bool { return IsScene(name) || IsPrefab(name) }

func hasEnding(name, kind string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, kind+".yaml") || strings.HasSuffix(name, kind+".yml")
}

// fold makes max_hp, maxHp and "Max HP" one word.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func (d *document) fault(at *node, format string, args ...any) fault.Fault {
	return fault.Fault{File: d.path, Line: int(at.line), Column: int(at.column), Message: fmt.Sprintf(format, args...) + d.oddSpaceOn(at.line)}
}

// findOddSpaces finds the no-break spaces, which come with text that is copied from a page. YAML takes them for letters.
func findOddSpaces(text string) map[int32]int {
	found, number := map[int32]int{}, int32(0)
	for line := range strings.Lines(text) {
		if number++; strings.Contains(line, "\u00a0") {
			found[number] = 1 + slices.Index([]rune(line), '\u00a0')
		}
	}
	return found
}

// oddSpaceOn returns a hint for a fault on a line, or "".
func (d *document) oddSpaceOn(line int32) string {
	if column := d.oddSpaces[line]; column > 0 {
		return fmt.Sprintf("; line %d has a no-break space in column %d, which YAML does not take for a space", line, column)
	}
	return ""
}

func (d *document) fail(at *node, format string, args ...any) {
	d.faults = append(d.faults, d.fault(at, format, args...))
}

var (
	sceneKeys  = []string{"version", "objects"}
	objectKeys = []string{"name", "id", "tags", "enabled", "prefab", "components", "without", "children"}
	prefabKeys = append([]string{"version"}, objectKeys...)
)

// parse reads a file. Given an earlier version, which may be nil, it reads only the objects that differ.
func parse(path, text string, earlier *document) *document {
	d := &document{path: path, text: text, ids: map[string]*node{}, oddSpaces: findOddSpaces(text)}
	top := earlier.reparse(text)
	if top == nil {
		top = d.parseYAML()
	}
	if len(d.faults) == 0 && !d.anchors && plainLines(text) {
		d.top = top
	}
	switch {
	case top == nil || !d.checkVersion(top):
	case top.kind == null && IsPrefab(path):
		d.fail(top, "the file is empty; a prefab has name, components and children at its top")
	case IsPrefab(path):
		d.objects = []*declared{d.object(top, prefabKeys)}
	default:
		if objects := d.keys(top, sceneKeys, "a scene")[1]; objects != nil {
			d.objects = d.objectList(objects, "objects")
		} else if len(d.faults) == 0 {
			d.fail(top, `the file has no objects; an empty scene is "objects: []"`)
		}
	}
	if d.ids = nil; top != nil {
		d.values = int(top.size)
	}
	return d
}

func (d *document) checkVersion(top *node) bool {
	for key, value := range top.pairs() {
		if n, err := strconv.Atoi(value.text); fold(key.text) != "version" {
			continue
		} else if err != nil || n < 1 {
			d.fail(value, "the version is a whole number such as %d, not %v", version, value)
		} else if n > version {
			d.fail(value, "the file's format is version %d, and this molt reads up to %d; update molt", n, version)
			return false
		}
	}
	return true
}

// keys returns a mapping's values in the order of the allowed keys.
func (d *document) keys(n *node, allowed []string, what string) (values [9]*node) {
	if n.kind != mapping && n.kind != null {
		d.fail(n, "%s is a mapping with keys such as %s, not %v", what, strings.Join(allowed, ", "), n)
	}
	for key, value := range n.pairs() {
		switch i := slices.Index(allowed, fold(key.text)); {
		case i < 0 && fault.Suggest(key.text, slices.Values(allowed)) != "":
			d.fail(key, "%s has no key %s%s", what, key.text, fault.Suggest(key.text, slices.Values(allowed)))
		case i < 0:
			d.fail(key, "%s has no key %s; its keys are %s", what, key.text, strings.Join(allowed, ", "))
		case values[i] != nil:
			d.fail(key, "%s is given twice", key.text)
		default:
			values[i] = value
		}
	}
	return values
}

func (d *document) objectList(n *node, key string) (objects []*declared) {
	if n.kind != list && n.kind != null {
		d.fail(n, `%s is a list, not %v; start each object with "- "`, key, n)
		return nil
	}
	for _, item := range n.items {
		if d.count == MaxObjects {
			d.fail(item, "%s", tooManyObjects)
		}
		if d.count++; d.count > MaxObjects {
			break
		}
		objects = append(objects, d.object(item, objectKeys))
	}
	return objects
}

var tooManyObjects = fmt.Sprintf("this makes more than %d objects", MaxObjects)

func (d *document) object(n *node, allowed []string) *declared {
	all := d.keys(n, allowed, "an object")
	v := all[len(allowed)-len(objectKeys):]
	o := &declared{file: d, at: n, name: d.word(v[0], "a name"), id: d.word(v[1], "an id"), tags: v[2], enabled: v[3], prefab: d.word(v[4], "a prefab's path"), component: v[5]}
	for _, word := range []*node{o.name, o.id} {
		if word != nil && (strings.Contains(word.text, "/") || word.text == "." || word.text == "..") {
			d.fail(word, "%v cannot name an object, because paths use / and dots", word)
		}
	}
	if o.id != nil {
		if first := d.ids[o.id.text]; first != nil {
			d.fail(o.id, "the id %s is given twice; the first is on line %d", o.id.text, first.line)
		}
		d.ids[o.id.text] = o.id
	}
	if o.prefab != nil {
		var err error
		if o.prefabPath, err = files.Clean(o.prefab.text); err != nil {
			d.fail(o.prefab, "%v", err)
		} else if !IsPrefab(o.prefabPath) {
			d.fail(o.prefab, "%s is not a prefab, whose name ends in .prefab.yaml", o.prefab.text)
			o.prefabPath = ""
		}
	}
	if c := o.component; c != nil && c.kind != mapping && c.kind != null {
		d.fail(c, `components is a mapping, not %v; write a line such as "Transform: {x: 10}" for each, with no dash`, c)
	}
	if without := v[6]; without != nil {
		for _, item := range itemsOf(without) {
			if d.word(item, "a component's name") != nil {
				o.without = append(o.without, item)
			}
		}
	}
	if v[7] != nil {
		o.children = d.objectList(v[7], "children")
	}
	return o
}

// itemsOf takes a single value for a list of one.
func itemsOf(n *node) []*node {
	if n.kind == list || n.kind == null {
		return n.items
	}
	return []*node{n}
}

// word returns n if it has text.
func (d *document) word(n *node, what string) *node {
	if n != nil && n.kind > scalar {
		d.fail(n, "%s is text, not %v", what, n)
	}
	if n == nil || n.text == "" {
		return nil
	}
	return n
}
