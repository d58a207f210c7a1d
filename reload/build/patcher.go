package build

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/link"
)

// CannotPatch says why no edit to this game can be patched in, or returns "".
func (b *Builder) CannotPatch() string {
	switch {
	case !patch.Supported:
		return fmt.Sprintf("there is no patching on %s/%s", runtime.GOOS, runtime.GOARCH)
	case !link.Supports(b.tools.language()) || b.tools.GOEXPERIMENT != "":
		return fmt.Sprintf("patching needs Go 1.26 or 1.27 without experiments, and this is %s", b.tools.GOVERSION)
	}
	return b.graph.viaGo
}

// Patcher makes the patches for one process.
type Patcher struct {
	builder *Builder
	running *Version
	linker  func() (*link.Linker, error)
}

// NewPatcher returns the patcher for a process that runs a program. It reads the program in the background.
func (b *Builder) NewPatcher(program *Program) *Patcher {
	p := &Patcher{b, program.version, sync.OnceValues(func() (*link.Linker, error) {
		opened, err := program.base.open()
		if err != nil {
			return nil, err
		}
		l := program.linker
		if l == nil {
			l = opened.NewLinker()
		}
		return l, l.Prepare(program.version.Facts().Literals)
	})}
	go func() {
		if _, err := p.linker(); err == nil && program.linker == nil {
			program.base.warmUp()
		}
	}()
	return p
}

func forLinker(archives map[string]*archive) map[string]link.Archive {
	list := map[string]link.Archive{}
	for pkg, a := range archives {
		if list[pkg] = (link.Archive{Path: a.path, Partial: a.partial}); a.rest != nil {
			list[pkg] = link.Archive{Path: a.path, Rest: a.rest.path}
		}
	}
	return list
}

// Changes says what leads from one version to the next, as far as that shows without looking at machine code.
func (b *Builder) Changes(running, next *Version) source.Edit {
	e := source.Compare(running.source.program, next.source.program, b.values)
	if e.Swap = cmp.Or(e.Swap, next.graph.viaGo, changedDependency(running, next)); running.source.embedded != next.source.embedded {
		e.Swap = "an embedded file changed"
	}
	return e
}

func changedDependency(running, next *Version) string {
	if running.graph.settings != next.graph.settings {
		return "the module's requirements changed"
	} else if running.graph.main.DefaultGODEBUG != next.graph.main.DefaultGODEBUG {
		return "a //go:debug line changed"
	}
	for _, path := range slices.Sorted(maps.Keys(next.graph.exports)) {
		if old, linked := running.graph.exports[path]; linked && old != next.graph.exports[path] {
			return fmt.Sprintf("package %s changed", path)
		}
	}
	// Importing a package runs its initialisers, and ceasing to must leave them out.
	was, is := running.linked(), next.linked()
	for _, path := range slices.Sorted(maps.Keys(is)) {
		if !was[path] {
			return fmt.Sprintf("package %s is new to the game", path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(was)) {
		if !is[path] {
			return fmt.Sprintf("package %s has left the game", path)
		}
	}
	return ""
}

// linked returns the libraries that a version's source leads to.
func (v *Version) linked() map[string]bool {
	found := map[string]bool{}
	var queue []string
	for _, p := range v.source.packages {
		queue = append(queue, p.imports...)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if p := v.graph.packages[queue[0]]; !found[queue[0]] && p != nil && !p.game {
			found[queue[0]], queue = true, append(queue, p.Imports...)
		}
	}
	return found
}

// Compiled is the machine code for a patch.
type Compiled struct {
	version  *Version
	archives map[string]*archive
	retired  []string
}

// Whole reports whether all of the game was compiled. If not, functions that the edit has only moved still
// have their old line numbers, which a second patch, of the whole, puts right.
func (c Compiled) Whole() bool { return c.version.archives != nil }

// Compile compiles what an edit that Changes allows can have affected, or with a nil edit, everything. Its error is a fault.List.
func (p *Patcher) Compile(ctx context.Context, next *Version, e *source.Edit) (_ Compiled, err error) {
	c := Compiled{version: next}
	for i := 0; e != nil && i < len(e.Retired); i++ {
		c.retired = append(c.retired, manifest.SymbolPrefix(e.Retired[i].Package)+e.Retired[i].Name)
	}
	excerpt := next.source.program.Excerpt(e)
	go next.Facts() // which Link needs, and which compiling does not disturb
	defer next.Facts()
	if excerpt != nil {
		// The whole game says best what is wrong, and may even compile.
		if c.archives, err = p.builder.compileAll(ctx, next, excerpt); err == nil {
			return c, nil
		}
	}
	err = p.builder.Compile(ctx, next)
	c.archives = next.archives
	return c, err
}

// Link returns the patch, or says in a few words why there can be none. A patch must be applied, or the patcher not be used again.
func (p *Patcher) Link(c Compiled) (*patch.Patch, error) {
	linker, err := p.linker()
	if err != nil {
		return nil, err
	}
	linked, err := linker.Link(forLinker(c.archives), link.Change{Before: p.running.Facts().Literals, After: c.version.Facts().Literals, Retired: c.retired})
	p.running = c.version
	return linked, err
}
