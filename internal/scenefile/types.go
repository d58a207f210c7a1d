package scenefile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
)

// Kind is a component type.
type Kind struct {
	ID      int          // for the caller
	Default any          // a pointer
	Type    *schema.Type // set by NewTypes

	name string // as short as it can be written
}

// Types is what files can name. It is not safe for concurrent use.
type Types struct {
	name, tags, disabled *Kind
	kinds                []*Kind
	byName               map[string][]*Kind // by every folded spelling
	renamed              map[string]*Kind
	shapes               map[reflect.Type]*shape
	enumOf               func(reflect.Type) *schema.Enum // optional
}

// NewTypes takes the components that stand for an object's name, tags and "enabled: false", those
// that files name themselves, and a value of the present type for each former name.
func NewTypes(name, tags, disabled *Kind, kinds []*Kind, renamed map[string]any) *Types {
	ts := &Types{name, tags, disabled, kinds, map[string][]*Kind{}, map[string]*Kind{}, map[reflect.Type]*shape{}, nil}
	for _, k := range append([]*Kind{name, tags, disabled}, kinds...) {
		k.Type = value.Describe(reflect.TypeOf(k.Default).Elem())
	}
	for _, k := range kinds {
		for _, spelling := range spellings(k.Type.Name) {
			ts.byName[fold(spelling)] = append(ts.byName[fold(spelling)], k)
		}
		for old, now := range renamed {
			for i := 0; reflect.TypeOf(now) == k.Type.Go && i < len(spellings(old)); i++ {
				ts.renamed[fold(spellings(old)[i])] = k
			}
		}
	}
	for _, k := range kinds {
		for _, spelling := range slices.Backward(spellings(k.Type.Name)) {
			if k.name == "" || len(ts.lookUp(spelling)) == 1 {
				k.name = spelling
			}
		}
	}
	return ts
}

// spellings returns a type's name alone, with its package, and with that package's path.
func spellings(full string) []string {
	base, arguments, generic := strings.Cut(full, "[")
	if generic {
		arguments = schema.Short("[" + arguments)
	}
	return slices.Compact([]string{base[strings.LastIndex(base, ".")+1:] + arguments, base[strings.LastIndex(base, "/")+1:] + arguments, base + arguments})
}

// lookUp returns the kinds that a name can mean. Letter case counts only between two that are otherwise alike.
func (ts *Types) lookUp(name string) []*Kind {
	found := ts.byName[fold(name)]
	if len(found) > 1 {
		if exact := slices.DeleteFunc(slices.Clone(found), func(k *Kind) bool { return !slices.Contains(spellings(k.Type.Name), name) }); len(exact) == 1 {
			return exact
		}
	}
	return found
}

var ownKeys = map[string]string{"name": "name: …", "tags": "tags: […]", "disabled": "enabled: false", "children": "children:", "prefab": "prefab: …"}

func (ts *Types) unknown(name string) string {
	if key := ownKeys[fold(name)]; key != "" {
		return fmt.Sprintf("there is no component %s; write %q beside components, not within", name, key)
	}
	names := map[string]bool{}
	for _, k := range ts.kinds {
		names[k.name] = true
	}
	if hint := fault.Suggest(name, maps.Keys(names)); hint != "" {
		return "there is no component " + name + hint
	}
	return fmt.Sprintf("there is no component %s; register it or, if it was renamed, add app.Renamed(%[1]q, NewName{})", name)
}
