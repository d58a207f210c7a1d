package scenefile

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/store"
)

// In a template, a reference is an entity of a generation that no world reaches.
const placeholderGeneration = math.MaxUint32

// Target returns what a placeholder stands for: an object, or None and a path in Outside. ok is false for any other entity.
func (t *Template) Target(e store.Entity) (object int, outside string, ok bool) {
	if e.Gen != placeholderGeneration {
		return None, "", false
	} else if i := int(e.Index); i >= len(t.Objects) {
		return None, t.Outside[i-len(t.Objects)].Path, true
	}
	return int(e.Index), "", true
}

func (b *binder) setReference(v reflect.Value, n *node) error {
	index, path := 0, n.text
	if b.find != nil && path != "" {
		e, found := b.find(path)
		if v.Set(reflect.ValueOf(e)); !found {
			return fmt.Errorf("there is no object %s", path)
		}
		return nil
	} else if strings.HasPrefix(path, "/") && IsPrefab(b.Path) {
		if index = slices.IndexFunc(b.Outside, func(o Outside) bool { return o.Path == path }); index < 0 {
			index, b.Outside = len(b.Outside), append(b.Outside, Outside{b.position(n), path})
		}
		index += len(b.Objects)
	} else if found := b.resolve(path); path == "" {
		v.SetZero()
		return nil
	} else if len(found) == 0 {
		return fmt.Errorf("there is no object %s%s", path, b.suggestPath(path))
	} else if index = found[0]; len(found) > 1 {
		first, second := b.Objects[found[0]].outermost(), b.Objects[found[1]].outermost()
		return fmt.Errorf("%s could be any of %d objects, such as those at %s:%d and %s:%d; give one an id, and write that in place of its name",
			path, len(found), first.file.path, first.at.line, second.file.path, second.at.line)
	}
	store.SetEntity((*ecs.Entity)(v.Addr().UnsafePointer()), store.Entity{Index: uint32(index), Gen: placeholderGeneration})
	b.component.Refers = true
	return nil
}

func (b *binder) resolve(path string) []int {
	if !strings.HasPrefix(path, "/") {
		return b.follow(b.object, path)
	}
	if b.targets == nil {
		b.targets = map[string][]int{}
	}
	if _, known := b.targets[path]; !known {
		b.targets[path] = b.follow(None, path)
	}
	return b.targets[path]
}

// follow returns every object that a path leads to.
func (t *tree) follow(from int, path string) []int {
	found := []int{from}
	for step := range strings.SplitSeq(path, "/") {
		var next []int
		for _, at := range found {
			switch {
			case step == "" || step == ".":
				next = append(next, at)
			case step != "..":
				next = append(next, t.namesBelow(at)[step]...)
			case at != None:
				next = append(next, t.Objects[at].Parent)
			}
		}
		found = slices.Compact(next)
	}
	return slices.DeleteFunc(found, func(i int) bool { return i == None })
}

func (t *tree) namesBelow(parent int) map[string][]int {
	if t.named == nil {
		t.named = map[int]map[string][]int{}
	}
	if t.named[parent] == nil {
		t.named[parent] = t.byName(t.Children(parent))
	}
	return t.named[parent]
}

func (b *binder) suggestPath(path string) string {
	const mostSuggestions = 100 // each looks at every object
	if len(b.Faults) > mostSuggestions {
		return ""
	}
	last := strings.LastIndex(path, "/") + 1
	if !IsPrefab(b.Path) {
		for i, o := range b.Objects {
			if o.Name == path[last:] || o.ID == path[last:] {
				return "; did you mean /" + b.pathOf(i) + "?"
			}
		}
	}
	around := b.resolve(path[:last] + ".")
	if len(around) == 0 {
		around = []int{None}
	}
	return strings.Replace(fault.Suggest(path[last:], maps.Keys(b.namesBelow(around[0]))), "mean ", "mean "+path[:last], 1)
}
