package scene

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/internal/store"
)

// origin ties an object to the text that it came from.
type origin struct {
	Source, Object int32
	Instance       uint32 // shared by the objects that were made together
	Cloned         bool
}

// sources is the resource that says which texts the objects follow. An edit is the difference from these.
type sources struct {
	List      []source // an entry without a path is free
	Open      string
	Scenes    []wholeScene
	Instances uint32
}

type source struct {
	Path       string
	Texts      []scenefile.Text // none for a prefab that has never been readable
	Ignored    []scenefile.Position
	Overridden []any // nil pointers to the components that code gave in place of a prefab's
}

// wholeScene is the open scene, or one that is loaded below Root.
type wholeScene struct {
	Source   int32
	Instance uint32
	Root     ecs.Entity
}

// sceneFiles is what the process has made of scene files so far.
type sceneFiles struct {
	library   scenefile.Library
	mounted   mounts
	types     *scenefile.Types
	kinds     []ecs.Kind // by scenefile.Kind.ID
	described []*scenefile.Kind
	templates map[int32]*scenefile.Template // by source
	prefabs   map[string][]int32            // sources, by path as the game spells it
	offsets   map[string]scenefile.Offset
	warned    map[string]bool
	cast      cast
}

// mounts is file systems in front of each other, the last first.
type mounts []fs.FS

func (m *mounts) Open(name string) (f fs.File, err error) {
	for _, mounted := range slices.Backward(*m) {
		if f, err = mounted.Open(name); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return f, err
}

// ReadDir lists a folder of all of them.
func (m *mounts) ReadDir(name string) (all []fs.DirEntry, _ error) {
	for _, mounted := range slices.Backward(*m) {
		entries, _ := fs.ReadDir(mounted, name)
		all = append(all, entries...)
	}
	slices.SortStableFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(all, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

func (f *sceneFiles) forgetTemplates() {
	f.templates, f.prefabs = map[int32]*scenefile.Template{}, map[string][]int32{}
}

// fileTypes returns the components as files know them.
func (g *engine) fileTypes() *scenefile.Types {
	f := &g.files
	if len(f.kinds) != len(g.store.Components) {
		f.forgetTemplates()
		f.kinds, f.offsets = g.world.Kinds(), map[string]scenefile.Offset{}
		f.types, f.described = g.describeTypes()
	}
	return f.types
}

func (g *engine) describeTypes() (_ *scenefile.Types, byID []*scenefile.Kind) {
	var name, tags, disabled *scenefile.Kind
	var named []*scenefile.Kind
	for id, kind := range g.world.Kinds() {
		k := &scenefile.Kind{ID: id, Default: kind.Default()}
		switch byID = append(byID, k); k.Default.(type) {
		case *Name:
			name = k
		case *Tags:
			tags = k
		case *Disabled:
			disabled = k
		case *ecs.Inactive, *store.Hidden:
		default:
			if t := reflect.TypeOf(k.Default).Elem(); token.IsExported(t.Name()) || !isBuiltIn(t) {
				named = append(named, k)
			}
		}
	}
	return scenefile.NewTypes(name, tags, disabled, named, g.renamed), byID
}

func isBuiltIn(t reflect.Type) bool {
	return t.PkgPath() == reflect.TypeFor[Scene]().PkgPath() || strings.HasPrefix(t.PkgPath(), "github.com/molt-engine/molt/components/")
}

func (g *engine) access() scenefile.Access {
	return scenefile.Access{Library: &g.files.library, Types: g.fileTypes,
		Kinds: func() ([]ecs.Kind, []*scenefile.Kind) {
			g.fileTypes()
			return g.files.kinds, g.files.described
		},
		Origin: func(e ecs.Entity) (*scenefile.Template, int) {
			if o := ecs.Get[origin](g.world, e); o != nil && len(g.sources.List[o.Source].Texts) > 0 {
				return g.template(o.Source), int(o.Object)
			}
			return nil, 0
		}}
}

// template returns what a source's objects were made from.
func (g *engine) template(i int32) *scenefile.Template {
	if g.fileTypes(); g.files.templates[i] == nil {
		g.files.templates[i] = g.compileSource(&g.sources.List[i])
	}
	return g.files.templates[i]
}

func (g *engine) compileSource(from *source) *scenefile.Template {
	if len(from.Texts) == 0 {
		return scenefile.Placeholder(from.Path)
	}
	return g.files.library.Compile(from.Path, from.Texts, g.fileTypes(), from.Ignored)
}

// adopt makes a template the one that a source's objects follow.
func (g *engine) adopt(i int32, t *scenefile.Template) {
	g.sources.List[i].Texts, g.sources.List[i].Ignored, g.files.templates[i] = t.Texts, t.Ignored, t
}

// sourceFor returns the source for a file, reading it if it is new. With a fatal fault, the source has no texts.
func (g *engine) sourceFor(path string, overridden []any) (int32, fault.List) {
	list := &g.sources.List
	if i := slices.IndexFunc(*list, func(s source) bool { return s.Path == path && slices.Equal(s.Overridden, overridden) }); i >= 0 {
		return int32(i), nil
	}
	i := slices.IndexFunc(*list, func(s source) bool { return s.Path == "" })
	if i < 0 {
		i, *list = len(*list), append(*list, source{})
	}
	(*list)[i] = source{Path: path, Overridden: overridden}
	t := g.files.library.Compile(path, nil, g.fileTypes(), nil)
	if !t.Faults.Fatal() {
		g.adopt(int32(i), t)
	}
	return int32(i), t.Faults
}

// readScene returns the template of a scene file, which an error leaves without a trace.
func (g *engine) readScene(name string) (int32, *scenefile.Template, error) {
	path, err := files.Clean(name)
	if err == nil && scenefile.IsPrefab(path) {
		err = fmt.Errorf("%s is a prefab, not a scene; use SpawnPrefab", name)
	}
	if err != nil {
		return 0, nil, fault.List{{Message: err.Error()}}
	}
	i, faults := g.sourceFor(path, nil)
	if faults.Fatal() {
		g.dropSource(i)
		return 0, nil, faults
	} else if faults != nil {
		g.warn(faults)
	}
	t := g.template(i)
	if !g.options.Live { // a large scene's template is many times the size of its objects
		delete(g.files.templates, i)
		g.files.library.Forget(path)
	}
	return i, t, nil
}

func (g *engine) dropSource(i int32) {
	g.sources.List[i] = source{}
	delete(g.files.templates, i)
}

// warn tells of each problem once.
func (g *engine) warn(err error) {
	if g.files.warned == nil {
		g.files.warned = map[string]bool{}
	}
	if text := err.Error(); !g.files.warned[text] {
		g.files.warned[text] = true
		g.options.Warn(err)
	}
}

// fromFile matches every object that came from a file, even one that is parked.
type fromFile struct {
	*origin
	Hidden *store.Hidden `ecs:"optional"`
	_      ecs.IncludeInactive
}
