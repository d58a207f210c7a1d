package snapshot

import (
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
	"github.com/molt-engine/molt/reload/manifest"
)

// Config says what a process's state consists of. Only World is needed.
type Config struct {
	World    *ecs.World
	Anchors  []any                   // what pointers to the scene and the app become
	Renamed  map[string]reflect.Type // by the old type's name, with or without its package
	Packages []manifest.Package
	Facts    manifest.Facts
	Warn     func(string) // for what shows only later, while the game runs
	Funcs    value.Funcs  // if set, follows functions in place of their symbols and source

	// FromFiles visits the components of one type that came from files, as scene.Runner.FromFiles does.
	FromFiles func(formerDefault any, visit func(before, now, live any))

	// Saved is for save files, which any build may read: enums go by their String
	// methods, functions are not carried, and no value follows a changed default.
	Saved      bool
	Resources  func(reflect.Type) bool // if set, says which resources are part of the state
	NoEntities bool                    // the state is those resources alone
}

// Process takes and restores the snapshots of one game. Use it between ticks, from one goroutine at a time.
type Process struct {
	Config
	Parked Parked

	store     *store.Store
	catalog   schema.Catalog
	encoder   value.Encoder
	funcs     funcs
	hookSets  map[*schema.Type]hookSet
	variables []*holder
	declared  []string
	handover  *handover
}

// holder is the live side of an owner.
type holder struct {
	owner
	t         *schema.Type
	at, def   unsafe.Pointer
	component *store.Component
	skip      bool
}

// New returns the Process for a game whose types are all registered. The present
// values of its package variables count as their initial ones.
func New(c Config) *Process {
	p := &Process{Config: c, store: store.Of(c.World), hookSets: map[*schema.Type]hookSet{}}
	p.funcs.init(c.Packages, c.Facts.Literals)
	if p.funcs.none = c.Saved; p.Funcs == nil {
		p.Funcs = &p.funcs
	}
	p.encoder = value.Encoder{Catalog: &p.catalog, Funcs: p.Funcs}
	p.catalog.Declared, p.catalog.ByString = declarations(c.Packages, c.Facts), c.Saved
	for _, pkg := range c.Packages {
		if p.catalog.Packages = append(p.catalog.Packages, pkg.Path); isReplaced(pkg) {
			p.catalog.Replaced = append(p.catalog.Replaced, pkg.Path)
		}
	}
	for _, c := range p.store.Components { // a library's components are looked into like the game's
		p.catalog.Packages = append(p.catalog.Packages, libraryOf(c.Type))
	}
	for name := range c.Facts.Types {
		p.declared = append(p.declared, name)
	}
	slices.Sort(p.declared)
	for _, pkg := range c.Packages {
		for _, v := range pkg.Vars {
			name, pointer := pkg.Path+"."+v.Name, reflect.ValueOf(v.Value)
			facts := c.Facts.Vars[name]
			p.variables = append(p.variables, &holder{
				owner: owner{Kind: variable, Name: name, Place: facts.Place, Recipe: facts.Recipe, Unguarded: facts.Unguarded},
				t:     p.catalog.Of(pointer.Type().Elem()), at: pointer.UnsafePointer(), skip: facts.Skip,
			})
		}
	}
	p.recordBaselines()
	return p
}

// libraryOf returns a type's package, unless that is in the standard library.
func libraryOf(t reflect.Type) string {
	for _, r := range t.PkgPath() {
		if r == '.' {
			return t.PkgPath()
		} else if r == '/' {
			break
		}
	}
	return ""
}

// Patched tells the process that code from the given address on was compiled from source with these facts.
func (p *Process) Patched(from uintptr, facts manifest.Facts) {
	p.funcs.versions = append(p.funcs.versions, codeVersion{from, facts.Literals})
	p.Facts = facts
	for _, v := range p.variables {
		v.Unguarded = facts.Vars[v.Name].Unguarded
	}
}

// recordBaselines hashes each variable, so that a later process can tell whether the game has changed it.
func (p *Process) recordBaselines() {
	if len(p.variables) == 0 {
		return
	}
	var roots []value.Root
	for _, v := range p.variables {
		roots = append(roots, value.Root{Type: v.t, At: v.at, Count: 1, Omit: v.skip || v.racy()})
	}
	data, err := p.encode(nil, roots, nil, 100*time.Millisecond)
	img, openErr := value.Open(p.encoder.Finish(), data)
	for i, v := range p.variables {
		if err == nil && openErr == nil && !roots[i].Omit { // without a baseline, a variable counts as changed
			v.Baseline, _ = img.Digest(i)
		}
	}
}

// racy reports whether reading a variable while goroutines run could crash the process.
func (h *holder) racy() bool { return h.Unguarded && !h.t.Plain() }

func (p *Process) encode(buf []byte, roots []value.Root, copies *value.Copies, patience time.Duration) ([]byte, error) {
	if p.encoder.Copies, p.encoder.Patience = copies, 0; p.Facts.Concurrent {
		p.encoder.Patience = patience
	}
	return p.encoder.Append(buf, roots)
}

// holders lists the components by ID, then the resources, event queues and variables.
func (p *Process) holders() (all []*holder) {
	for _, c := range p.store.Components {
		if !p.NoEntities {
			t := p.catalog.Of(c.Type)
			all = append(all, &holder{owner: owner{Kind: component, Name: t.Name}, t: t, def: c.Default, component: c})
		}
	}
	for _, r := range p.store.Resources {
		if r.Event != nil && p.NoEntities || r.Event == nil && p.Resources != nil && !p.Resources(r.Type) {
			continue
		}
		h := &holder{owner: owner{Kind: resource}, t: p.catalog.Of(r.Type), at: r.Value, def: r.Default}
		if h.Name = h.t.Name; r.Event != nil {
			h.Kind, h.Name = event, p.catalog.Of(r.Event).Name
		}
		all = append(all, h)
	}
	return append(all, p.variables...)
}

// liveRoots returns the state that hooks are called on.
func (p *Process) liveRoots() (roots []value.Root) {
	for _, t := range p.store.Tables {
		for i := 0; i < len(t.Components) && !p.NoEntities; i++ {
			roots = append(roots, p.columnRoot(t, t.Components[i]))
		}
	}
	for _, h := range p.holders() {
		if h.Kind != component && !h.skip {
			roots = append(roots, value.Root{Type: h.t, At: h.at, Count: 1})
		}
	}
	return roots
}

func (p *Process) columnRoot(t *store.Table, c *store.Component) value.Root {
	root := value.Root{Type: p.catalog.Of(c.Type), Count: t.Len()}
	if root.Count > 0 {
		root.At, _ = t.Column(c.ID, 0)
	}
	return root
}

// EnumOf returns the constants that the source gives a type, or nil.
func (p *Process) EnumOf(t reflect.Type) *schema.Enum { return p.catalog.Of(t).Enum }

// HasMaps reports whether a value of a type may lead to a map.
func (p *Process) HasMaps(t reflect.Type) bool {
	met := map[*schema.Type]bool{nil: true}
	var leads func(t *schema.Type) bool
	leads = func(t *schema.Type) bool {
		if met[t] {
			return false
		}
		met[t] = true
		return t.Kind == schema.Map || t.Kind == schema.Interface || leads(t.Elem) || slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return leads(f.Type) })
	}
	return leads(p.catalog.Of(t))
}
