package schema

import (
	"cmp"
	"path"
	"reflect"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

var mainModule = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Path
	}
	return ""
})

// NameOf returns the name by which a type is known in every process.
func NameOf(t reflect.Type) string {
	if t.Name() != "" {
		path := t.PkgPath()
		if path == "" {
			return t.Name()
		}
		name := path + "." + t.Name()
		if strings.HasPrefix(t.String(), "main.") { // under go test, main has its import path
			return strings.ReplaceAll(name, path+".", "main.")
		}
		return name
	}
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + NameOf(t.Elem())
	case reflect.Slice:
		return "[]" + NameOf(t.Elem())
	case reflect.Array:
		return "[" + strconv.Itoa(t.Len()) + "]" + NameOf(t.Elem())
	case reflect.Map:
		return "map[" + NameOf(t.Key()) + "]" + NameOf(t.Elem())
	}
	return t.String()
}

// signature spells a func type out, even a named one.
func signature(t reflect.Type) string {
	var in, out []string
	for i := range t.NumIn() {
		in = append(in, NameOf(t.In(i)))
	}
	for i := range t.NumOut() {
		out = append(out, NameOf(t.Out(i)))
	}
	return "func(" + strings.Join(in, ", ") + ") (" + strings.Join(out, ", ") + ")"
}

// Find returns this process's counterpart of a type described by another, or nil. It serves values in
// interfaces, whose types no declaration gives. renames maps old names to new.
func (c *Catalog) Find(old *Type, renames map[string]string) *Type {
	if t := c.find(old, renames, 0); t != nil {
		return c.Of(t)
	}
	return nil
}

func (c *Catalog) find(old *Type, renames map[string]string, depth int) reflect.Type {
	if !old.Named && old.Elem != nil && old.Kind != Array {
		if depth > maxDepth {
			return nil
		}
		elem := c.find(old.Elem, renames, depth+1)
		switch {
		case elem == nil:
			return nil
		case old.Kind == Pointer:
			return reflect.PointerTo(elem)
		case old.Kind == Slice:
			return reflect.SliceOf(elem)
		}
		if key := c.find(old.Key, renames, depth+1); key != nil && key.Comparable() {
			return reflect.MapOf(key, elem)
		}
		return nil
	}
	candidates := c.Linked(Renamed(old.Name, renames))
	if len(candidates) == 1 {
		return candidates[0]
	}
	// Types declared inside functions can share a name.
	var found reflect.Type
	for _, t := range candidates {
		if SameShape(old, c.Of(t)) {
			if found != nil {
				return nil
			}
			found = t
		}
	}
	return found
}

// Renamed returns what a name has become, following renames within type arguments too.
func Renamed(name string, renames map[string]string) string {
	if to, ok := renames[name]; ok || len(renames) == 0 {
		return cmp.Or(to, name)
	}
	return mapNames(name, func(n string) string { return cmp.Or(renames[n], n) })
}

// mapNames rewrites each qualified name within the name of a type.
func mapNames(name string, rewrite func(string) string) string {
	var out strings.Builder
	for {
		end := strings.IndexAny(name, "[]*,(){}; ")
		if end < 0 {
			return out.String() + rewrite(name)
		}
		out.WriteString(rewrite(name[:end]) + name[end:end+1])
		name = name[end+1:]
	}
}

// Linked returns the types of that name in this program.
func (c *Catalog) Linked(name string) []reflect.Type {
	if c.byName == nil {
		c.byName = map[string][]reflect.Type{"interface {}": {reflect.TypeFor[any]()}}
		sections, offsets := typelinks()
		for i, section := range sections {
			for _, offset := range offsets[i] {
				t := typeAt(unsafe.Add(section, offset))
				if t.Kind() == reflect.Pointer && (t.Elem().Name() != "" || t.Elem().Kind() == reflect.Interface && t.Elem().NumMethod() > 0) {
					t = t.Elem()
				} else if t.Kind() != reflect.Array && t.Kind() != reflect.Struct && t.Kind() != reflect.Func {
					continue
				}
				if name := NameOf(t); i > 0 || !c.isReplaced(t, name) {
					c.byName[name] = append(c.byName[name], t)
				}
			}
		}
	}
	return c.byName[name]
}

// isReplaced reports whether a type of the program itself belongs to code that no longer runs.
func (c *Catalog) isReplaced(t reflect.Type, name string) (replaced bool) {
	for _, pkg := range c.Replaced {
		if t.Name() == "" && t.Kind() != reflect.Array { // NameOf has only the last part of the paths
			pkg = path.Base(pkg)
		}
		if strings.Contains(name, pkg+".") {
			mapNames(name, func(n string) string {
				replaced = replaced || n[:max(0, strings.LastIndex(n, "."))] == pkg
				return ""
			})
		}
	}
	return replaced
}

// typelinks lists the program's unnamed types, among them a pointer to each named one.
// The runtime promises to keep this entry point: go.dev/issue/67401.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

// typeAt returns the type whose descriptor is at p: the first word of an interface value.
func typeAt(p unsafe.Pointer) reflect.Type {
	var v any
	*(*unsafe.Pointer)(unsafe.Pointer(&v)) = p
	return reflect.TypeOf(v)
}

// SameShape reports whether two types would be declared alike, but for their own names.
func SameShape(a, b *Type) bool {
	if a.Kind != b.Kind || a.Len != b.Len || len(a.Fields) != len(b.Fields) {
		return false
	}
	alike := func(x, y *Type) bool {
		return x == y || x != nil && y != nil && bare(Renamed(x.Name, map[string]string{a.Name: b.Name})) == bare(y.Name)
	}
	for i, f := range a.Fields {
		if f.Name != b.Fields[i].Name || !alike(f.Type, b.Fields[i].Type) {
			return false
		}
	}
	return (a.Kind > Float || a.Size == b.Size) && alike(a.Key, b.Key) && alike(a.Elem, b.Elem)
}

// bare strips every package from a name.
func bare(name string) string {
	return mapNames(name, func(n string) string { return n[strings.LastIndex(n, ".")+1:] })
}
