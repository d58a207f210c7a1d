// Package link makes patches: it compares a game's new object files with those of the running process, and links the
// functions that differ against that process's addresses. It refuses whatever it cannot show to be safe.
//
// A function keeps the entry that it first had, and all code calls it there. A patch writes a jump at that entry.
package link

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
	"github.com/molt-engine/molt/reload/wire"
)

// Linker follows the code of one process from patch to patch.
type Linker struct {
	goroot    string
	builtins  object.Builtins
	program   *program
	game      map[string]unit   // by import path
	archives  map[string]string // of the other packages
	libraries map[string]*object.File

	funcs     map[string]*running
	described map[string]*running // the functions of the patch that is being made
	shapes    map[string]uint64   // of the types and dictionaries that the game's packages have defined
	addresses map[string]uint64   // found or placed so far; zero hides the program's own
	usage     usage
	space     space
}

// Archive is one of the game's packages, compiled.
type Archive struct {
	Path string
	// Partial says that it has only some declarations. Those must come with all that they use and all that use them.
	Partial bool
}

type unit struct {
	Archive
	*object.File
}

// New reads a program and the archives that it was linked from: the game's and the others, by import path.
func New(goroot, program string, game map[string]Archive, others map[string]string) (_ *Linker, err error) {
	l := &Linker{goroot: goroot, game: map[string]unit{}, archives: others, libraries: map[string]*object.File{},
		funcs: map[string]*running{}, shapes: map[string]uint64{}, addresses: map[string]uint64{}}
	if l.builtins, err = object.ReadBuiltins(goroot); err != nil {
		return nil, err
	}
	if l.program, err = readProgram(program); err != nil {
		return nil, err
	}
	l.space = space{code: l.program.address(patch.ArenaSymbol), roots: l.program.address(patch.RootsSymbol), modules: []uint64{l.program.address(firstModule)}}
	changed, err := l.read(game)
	if err != nil {
		return nil, err
	}
	for _, f := range changed {
		l.learn(f.File)
		if err := l.checkShapes(f.File); err != nil {
			return nil, err
		}
		for _, now := range describe(f) {
			if s := l.program.symbols[linkedName(now.symbol.Name)]; s.Value != 0 {
				now.copies = []extent{{s.Value, s.Value + s.Size}}
				name := strings.Clone(now.symbol.Name)
				l.funcs[name] = now.detached()
			}
		}
	}
	if runtime := l.library("runtime"); runtime != nil { // nearly every patch needs its basic types
		runtime.Lookup("")
	}
	return l, nil
}

// read brings the game's packages up to date, and returns those that have changed.
func (l *Linker) read(game map[string]Archive) (changed []unit, err error) {
	for _, pkg := range slices.Sorted(maps.Keys(game)) {
		if l.game[pkg].Archive == game[pkg] {
			continue
		}
		f, err := object.Read(game[pkg].Path, l.builtins)
		if err != nil {
			return nil, err
		}
		l.game[pkg] = unit{game[pkg], f}
		changed = append(changed, l.game[pkg])
	}
	return changed, nil
}

var errSpent = errors.New("an earlier edit could not be patched")

// Link returns the patch that makes the process run the given archives, whose function literals are after and were before.
// The patch must be applied before the next call. After an error, every later call fails too.
func (l *Linker) Link(game map[string]Archive, before, after manifest.Literals) (p *wire.Patch, err error) {
	if l.funcs == nil {
		return nil, errSpent
	}
	defer func() {
		if fault := recover(); fault != nil { // a swap is always right, and must not be lost to a fault here
			p, err = nil, fmt.Errorf("the patch could not be linked: %v", fault)
		}
		if err != nil {
			l.funcs = nil
		}
	}()
	changed, err := l.read(game)
	if err != nil {
		return nil, err
	}
	replaced, guards, err := l.compare(changed, before, after)
	if err != nil {
		return nil, err
	}
	img := newImage(l)
	if p, err = img.build(replaced); err != nil {
		return nil, err
	}
	p.Guards = guards
	p.StopTheWorld, p.StartTheWorld = l.program.address(stopTheWorld), l.program.address(startTheWorld)
	p.Goroutines, p.Callers = l.program.address(goroutines), l.program.address(callers)
	return p, nil
}

// address returns where a symbol is in the process, or zero.
func (l *Linker) address(s *object.Symbol) uint64 {
	if s.Private {
		return 0
	}
	if a := l.program.symbols[linkedName(s.Name)+".abi0"].Value; a != 0 && s.ABI0 {
		return a
	}
	a, known := l.addresses[s.Name]
	if known {
		return a
	}
	if !isType(s.Name) {
		return l.program.address(s.Name)
	}
	if def := l.definition(s); def != nil {
		a = l.program.findType(def)
		l.addresses[strings.Clone(s.Name)] = a
	}
	return a
}

func isType(name string) bool {
	return strings.HasPrefix(name, "type:") && !strings.HasPrefix(name, "type:.")
}

// definition returns the symbol that a reference means, or nil.
func (l *Linker) definition(s *object.Symbol) *object.Symbol {
	if s.File != nil {
		return s
	}
	for _, pkg := range []string{s.Package, packageOf(s.Name), "runtime"} {
		f := l.game[pkg].File
		if f == nil {
			f = l.library(pkg)
		}
		if f != nil && s.Name == "" {
			return f.Numbered(s)
		} else if f != nil && f.Lookup(s.Name) != nil {
			return f.Lookup(s.Name)
		}
	}
	return nil
}

// library returns the object of a linked package that is not the game's, or nil.
func (l *Linker) library(pkg string) *object.File {
	f, tried := l.libraries[pkg]
	if !tried && l.archives[pkg] != "" {
		f, _ = object.Read(l.archives[pkg], l.builtins) // what it would have defined is then refused
		l.libraries[strings.Clone(pkg)] = f
	}
	return f
}

// packageOf returns the import path in a symbol's name.
func packageOf(name string) string {
	name, _, _ = strings.Cut(strings.TrimLeft(strings.TrimPrefix(name, "type:"), "*"), "[")
	last := strings.LastIndex(name, "/") + 1
	base, _, _ := strings.Cut(name[last:], ".")
	return name[:last] + strings.ReplaceAll(base, "%2e", ".")
}

// short returns a symbol's name for a report.
func short(name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "type:"), "[go.shape")
	name, _, _ = strings.Cut(name, "·")
	return strings.TrimPrefix(name[strings.LastIndex(name, "/")+1:], "main.")
}
