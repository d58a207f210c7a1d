package snapshot

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/schema"
)

// findRenames returns the new names of types and variables: those that the game states, then those that are plain to see.
func (r *restoration) findRenames() map[string]string {
	renames := map[string]string{}
	old := map[string]bool{}
	for _, name := range r.header.Declared {
		old[name] = true
	}
	var gone []*schema.Type
	current := r.currentTypes()
	for _, t := range r.img.Types {
		if t.Kind == schema.Skipped || !t.Named && r.Renamed[t.Name] == nil {
			continue
		}
		old[t.Name] = true
		_, declared := r.Facts.Types[t.Name]
		if to := r.statedRename(t.Name); to != "" && to != t.Name && !r.registered(t.Name) {
			renames[t.Name] = to
		} else if t.Own && !declared && current[t.Name] == nil && !strings.Contains(t.Name, "[") {
			gone = append(gone, t)
		}
	}
	var added []*schema.Type
	if len(gone) > 0 {
		for _, pkg := range r.Packages {
			for _, pointer := range pkg.Types {
				t := r.catalog.Of(reflect.TypeOf(pointer).Elem())
				current[t.Name] = t
			}
		}
		stated := slices.Collect(maps.Values(renames))
		for name, t := range current {
			if t.Own && !old[name] && !slices.Contains(stated, name) {
				added = append(added, t)
			}
		}
	}
	inferred := schema.InferRenames(gone, added)
	for _, from := range slices.Sorted(maps.Keys(inferred)) {
		renames[from] = inferred[from]
		r.warn("type %s: taken to be %s, renamed or moved, and its values follow; if it is a new type, F5 restarts the scene",
			schema.Short(inferred[from]), schema.Short(from))
	}
	r.inferVariableRenames(renames)
	return renames
}

// currentTypes returns the named types that this process's state can hold without an interface.
func (r *restoration) currentTypes() map[string]*schema.Type {
	named, seen := map[string]*schema.Type{}, map[*schema.Type]bool{}
	var add func(t *schema.Type)
	add = func(t *schema.Type) {
		if t == nil || seen[t] {
			return
		}
		if seen[t] = true; t.Named && t.Kind != schema.Skipped {
			named[t.Name] = t
		}
		add(t.Key)
		add(t.Elem)
		for _, f := range t.Fields {
			add(f.Type)
		}
	}
	for _, h := range r.live {
		add(h.t)
	}
	return named
}

func (r *restoration) registered(name string) bool {
	return r.live[ownerKey{component, name}] != nil || r.live[ownerKey{resource, name}] != nil || r.live[ownerKey{event, name}] != nil
}

// statedRename returns what app.Renamed says of a type's name, or "".
func (r *restoration) statedRename(name string) string {
	for _, spelling := range []string{name, name[strings.LastIndex(name, "/")+1:], name[strings.LastIndex(name, ".")+1:]} {
		if t := r.Renamed[spelling]; t != nil {
			return schema.NameOf(t)
		}
	}
	return ""
}

// inferVariableRenames follows a variable that has the place and type of one that is gone, or its name in another package.
func (r *restoration) inferVariableRenames(renames map[string]string) {
	// Each variable poses as a type whose one field has the variable's type, so that one rule serves both.
	pose := func(o *owner, typeName string) *schema.Type {
		return &schema.Type{Name: o.Name, Kind: schema.Struct, Place: o.Place, Fields: []schema.Field{{Type: &schema.Type{Name: typeName}}}}
	}
	var gone, added []*schema.Type
	old := map[string]bool{}
	for i := range r.header.Owners {
		if o := &r.header.Owners[i]; o.Kind == variable {
			if old[o.Name] = true; r.live[o.key()] == nil {
				gone = append(gone, pose(o, schema.Renamed(r.img.Block(o.Root).Type.Name, renames)))
			}
		}
	}
	for _, v := range r.variables {
		if !old[v.Name] {
			added = append(added, pose(&v.owner, v.t.Name))
		}
	}
	inferred := schema.InferRenames(gone, added)
	for _, from := range slices.Sorted(maps.Keys(inferred)) {
		renames[from] = inferred[from]
		r.warn("variable %s: taken to be %s, renamed or moved; if it is a new variable, F5 restarts the scene", schema.Short(inferred[from]), schema.Short(from))
	}
}
