package build

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/link"
	"github.com/molt-engine/molt/reload/wire"
)

// CannotPatch says why no edit to this game can be patched in, or returns "".
func (b *Builder) CannotPatch() string {
	switch {
	case !patch.Supported:
		return fmt.Sprintf("there is no patching on %s/%s", runtime.GOOS, runtime.GOARCH)
	case b.tools.language() != link.GoVersion || b.tools.GOEXPERIMENT != "":
		return fmt.Sprintf("patching needs %s without experiments, and this is %s", link.GoVersion, b.tools.GOVERSION)
	}
	return b.graph.viaGo
}

// Patcher makes the patches for one process.
type Patcher struct {
	running *Version
	linker  func() (*link.Linker, error)
}

// NewPatcher returns the patcher for a process that runs the program linked from v. It reads the program in the background.
func (b *Builder) NewPatcher(v *Version, program string) *Patcher {
	root := b.tools.GOROOT
	p := &Patcher{v, sync.OnceValues(func() (*link.Linker, error) { return link.New(root, program, v.paths(), v.graph.exports) })}
	go p.linker()
	return p
}

func (v *Version) paths() map[string]string {
	paths := map[string]string{}
	for pkg, a := range v.archives {
		paths[pkg] = a.path
	}
	return paths
}

// Changes says what leads from one version to the next, as far as that shows without looking at machine code.
func Changes(running, next *Version) source.Edit {
	e := source.Compare(running.Program, next.Program)
	switch {
	case e.Swap != "":
	case running.embedded != next.embedded:
		e.Swap = "an embedded file changed"
	case running.graph.settings != next.graph.settings:
		e.Swap = "the module's requirements changed"
	}
	for _, pkg := range next.Program.Packages {
		for _, f := range pkg.Files {
			for _, i := range f.Imports {
				if e.Swap == "" && running.graph.exports[i.Path] != next.graph.exports[i.Path] {
					e.Swap = fmt.Sprintf("package %s is new or has changed", i.Path)
				}
			}
		}
	}
	for path, file := range next.graph.exports {
		if old, linked := running.graph.exports[path]; e.Swap == "" && linked && old != file {
			e.Swap = fmt.Sprintf("package %s has changed", path)
		}
	}
	return e
}

// Patch links the way to a version that Changes allows. Its error says in a few words why that cannot be done.
// A patch must be applied, or the patcher not be used again.
func (p *Patcher) Patch(next *Version) (*wire.Patch, error) {
	linker, err := p.linker()
	if err != nil {
		return nil, err
	}
	if next.archives == nil {
		return nil, errors.New(next.graph.viaGo)
	}
	linked, err := linker.Link(next.paths(), p.running.Facts.Literals, next.Facts.Literals)
	if err == nil {
		p.running = next
	}
	return linked, err
}
