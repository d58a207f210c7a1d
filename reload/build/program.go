package build

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/molt-engine/molt/reload/patch/link"
)

// Program is a version of the game that can be started.
type Program struct {
	Path string
	Boot string // if not empty, the file for patch.BootEnv, which the caller removes

	// Rough says that some functions still have their old line numbers, which a patch of the whole puts right.
	Rough bool

	version *Version
	base    *base
	linker  *link.Linker // that made Boot
}

// base is what Go's linker made of a version.
type base struct {
	path    string
	version *Version
	open    func() (*link.Base, error)
}

// warmUp reads the libraries that the next relink will need.
func (b *base) warmUp() {
	if opened, err := b.open(); err == nil {
		_, _, _ = opened.Relink(map[string]link.Archive{"main": {Path: b.version.archives["main"].path}})
	}
}

func (b *Builder) newestBase() *base {
	if len(b.bases) == 0 {
		return nil
	}
	return b.bases[len(b.bases)-1]
}

// Linked returns the program that Link last made, if that is of a version, or nil.
func (b *Builder) Linked(v *Version) *Program {
	if newest := b.newestBase(); newest != nil && newest.version == v {
		return &Program{Path: newest.path, version: v, base: newest}
	}
	return nil
}

// Link has Go's linker make a program of a compiled version.
func (b *Builder) Link(ctx context.Context, v *Version) (_ *Program, err error) {
	b.made++
	path := filepath.Join(b.Work, fmt.Sprintf("%s-%d%s", filepath.Base(b.Dir), b.made, b.tools.GOEXE))
	if v.graph.viaGo != "" {
		err = b.buildViaGo(ctx, v, path)
	} else {
		err = b.link(ctx, v, path)
	}
	if err != nil {
		os.Remove(path)
		return nil, err
	}
	root, language := b.tools.GOROOT, b.tools.language()
	b.bases = append(b.bases, &base{path, v, sync.OnceValues(func() (*link.Base, error) {
		return link.Open(root, language, path, forLinker(v.archives), v.graph.exports)
	})})
	return &Program{Path: path, version: v, base: b.newestBase()}, nil
}

// CompileOutline compiles what Relink needs of a version, which is mostly much less than all of it. Its error is a fault.List.
func (b *Builder) CompileOutline(ctx context.Context, v *Version) (Compiled, error) {
	if older := b.whole; v.archives == nil && b.cannotRelink(v) == "" && changedDependency(older, v) == "" && samePackages(older, v) {
		if outline := v.source.program.Outline(older.source.program); outline != nil {
			if archives, err := b.compileAll(ctx, v, outline); err == nil { // else the whole game says best what is wrong
				for pkg, a := range archives {
					if a.partial {
						a.rest = older.archives[pkg]
					}
				}
				return Compiled{version: v, archives: archives}, nil
			}
		}
	}
	err := b.Compile(ctx, v)
	return Compiled{version: v, archives: v.archives}, err
}

func samePackages(a, b *Version) bool {
	return slices.EqualFunc(a.source.packages, b.source.packages, func(p, q *scanned) bool { return p.Path == q.Path })
}

// cannotRelink says why the last program that Go's linker made cannot serve for a version, or returns "".
func (b *Builder) cannotRelink(v *Version) string {
	newest := b.newestBase()
	if why := b.CannotPatch(); why != "" {
		return why
	} else if newest == nil || newest.version.archives == nil || !samePackages(newest.version, v) {
		return "the game has other packages"
	}
	for i, p := range v.source.packages { // the order in which the others are initialised could change
		for _, path := range p.imports {
			if p.Path != "main" && v.graph.packages[path].game && !slices.Contains(newest.version.source.packages[i].imports, path) {
				return fmt.Sprintf("%s is new to package %s", path, p.Path)
			}
		}
	}
	return changedDependency(newest.version, v)
}

// Relink makes a program without Go's linker: the last one that this made, started with a patch that replaces the
// packages which have changed since. Its error says in a few words why Link is needed.
func (b *Builder) Relink(c Compiled) (*Program, error) {
	if why := b.cannotRelink(c.version); why != "" {
		return nil, errors.New(why)
	}
	p := &Program{version: c.version, base: b.newestBase(), Rough: !c.Whole()}
	opened, err := p.base.open()
	if err != nil {
		return nil, err
	}
	replaced := map[string]*archive{}
	for _, pkg := range c.version.source.packages {
		a := c.archives[pkg.Path]
		if pkg.Path == "main" || a != p.base.version.archives[pkg.Path] || slices.ContainsFunc(pkg.imports, func(path string) bool { return replaced[path] != nil }) {
			replaced[pkg.Path] = a
		}
	}
	boot, linker, err := opened.Relink(forLinker(replaced))
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(boot); err != nil {
		return nil, err
	}
	b.made++
	p.Path, p.linker = p.base.path, linker
	p.Boot, err = b.writeWork(fmt.Sprint(b.made, ".boot"), encoded.Bytes())
	return p, err
}
