// Package build turns a game's source into programs, quickly. It asks the go command once what the game
// depends on, and from then on calls the compiler and the linker itself, for the game's own packages only.
package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/manifest"
)

// Tag is the build tag that makes molt.Run join a sandbox.
const Tag = "moltsandbox"

// Options configures a Builder.
type Options struct {
	Dir      string                // of the main package
	Work     string                // an empty folder for the builder's files
	Patch    bool                  // programs may be patched, and so need their symbols
	Debug    bool                  // build without optimisations, for a debugger
	Progress func(done, total int) // of the go command compiling dependencies; may be nil
}

// Builder builds one game, again and again. It is not safe for concurrent use.
type Builder struct {
	Options
	tools    toolchain
	graph    *graph
	files    map[string]*file // by path
	archives map[uint64]*archive
	made     int             // programs so far
	bases    []*base         // those that Go's linker made and that may be needed, the newest last
	whole    *Version        // the last that was compiled in full
	values   map[string]bool // the functions that any version has used as values
}

// Open fails for what no edit to the game's code would mend: no Go, no main package, no use of molt.
func Open(ctx context.Context, o Options) (*Builder, error) {
	dir, err := filepath.Abs(o.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; give the folder of the game's main package", o.Dir)
	}
	b := &Builder{Options: o, files: map[string]*file{}, archives: map[uint64]*archive{}, values: map[string]bool{}}
	b.Dir = dir
	if b.tools, err = findToolchain(ctx, dir); err != nil {
		return nil, err
	}
	const remedy = `give the folder that has func main, or make a game with "sandbox new"`
	if names, _ := b.goFiles(dir); len(names) == 0 {
		return nil, fmt.Errorf("%s has no Go files; %s", o.Dir, remedy)
	}
	if b.tools.GOMOD == "" || b.tools.GOMOD == os.DevNull {
		return nil, fmt.Errorf(`%s is not in a Go module; run "go mod init" there, or make a game with "sandbox new"`, o.Dir)
	}
	b.graph = b.list(ctx)
	switch main := b.graph.main; {
	case main == nil || len(b.graph.faults) > 0:
	case main.Name != "main":
		return nil, fmt.Errorf("%s holds package %s, not a main package; %s", o.Dir, main.Name, remedy)
	case b.graph.packages[source.MoltPath] == nil:
		return nil, fmt.Errorf("the game in %s does not use molt; import %q and call molt.Run from main", o.Dir, source.MoltPath)
	}
	return b, nil
}

// Molt returns the version of molt that the game uses, which is empty for a checkout.
func (b *Builder) Molt() string {
	if p := b.graph.packages[source.MoltPath]; p != nil && p.Module != nil && !p.local() {
		return p.Module.Version
	}
	return ""
}

// Folders returns the folder of the game's module, and those of all packages outside the module cache.
func (b *Builder) Folders() (module string, others []string) {
	for _, p := range b.graph.packages {
		if p.local() {
			others = append(others, p.Dir, p.Module.Dir)
		}
	}
	if b.tools.workspace() {
		others = append(others, filepath.Dir(b.tools.GOWORK))
	}
	for path := range b.files { // which covers embedded files
		others = append(others, filepath.Dir(path))
	}
	slices.Sort(others)
	return filepath.Dir(b.tools.GOMOD), slices.Compact(others)
}

// Version is one state of the source. It holds its own copy, so it can be built after the files have changed.
type Version struct {
	Facts func() manifest.Facts

	source   *Source
	graph    *graph
	archives map[string]*archive // by import path, or "main"; nil until all have been compiled
}

// Prepare compiles the dependencies of a scan if they have changed, and then returns a newer scan.
func (b *Builder) Prepare(ctx context.Context, s *Source) *Source {
	for tries := 0; s.outdated && len(s.syntax) == 0 && tries < 2; tries++ {
		if b.graph.prepared || tries > 0 {
			b.graph = b.list(ctx)
		}
		b.compileDependencies(ctx)
		if s = b.Scan(); len(b.graph.faults) > 0 && b.graph.settings == b.settings() {
			break
		}
	}
	return s
}

// Version returns the version of a prepared scan. Its error is a fault.List.
func (b *Builder) Version(s *Source) (*Version, error) {
	for _, faults := range []fault.List{s.syntax, b.graph.faults, s.faults} {
		if len(faults) > 0 {
			return nil, b.shorten(faults)
		}
	}
	s.program.NoteValues(b.values)
	return &Version{Facts: sync.OnceValue(s.program.Facts), source: s, graph: b.graph}, nil
}

// Compile compiles the packages of a version that have not been compiled before. Its error is a fault.List.
func (b *Builder) Compile(ctx context.Context, v *Version) (err error) {
	if v.archives == nil && v.graph.viaGo == "" {
		if v.archives, err = b.compileAll(ctx, v, nil); err == nil {
			b.whole = v
		}
	}
	return err
}

// Keep removes the files that are needed neither for the program that runs nor for some versions. Any of them may be nil.
func (b *Builder) Keep(running *Program, versions ...*Version) {
	needed := map[*archive]bool{}
	keep := func(archives map[string]*archive) {
		for _, a := range archives {
			needed[a], needed[a.rest] = true, true
		}
	}
	for _, v := range append(versions, b.whole) {
		if v != nil {
			keep(v.archives)
		}
	}
	newest := b.newestBase()
	b.bases = slices.DeleteFunc(b.bases, func(old *base) bool {
		if old == newest || running != nil && old == running.base {
			keep(old.version.archives)
			return false
		}
		os.Remove(old.path)
		return true
	})
	for key, a := range b.archives {
		if !needed[a] {
			os.Remove(a.path)
			delete(b.archives, key)
		}
	}
}
