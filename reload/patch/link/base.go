package link

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

// Base is a program that Go's linker made, from which any number of processes start.
type Base struct {
	mu        sync.Mutex // guards the linkers too
	goroot    string
	builtins  object.Builtins
	program   *program
	packages  packages          // the game's, as it was linked
	archives  map[string]string // of the other packages
	libraries map[string]*object.File
	found     map[string]uint64 // types and itabs; zero for those that it lacks
	usage     usage
}

// Archive is one of the game's packages, compiled.
type Archive struct {
	Path string
	// Partial says that it has only some declarations. Those must come with all that they use and all that use them.
	Partial bool
	// Rest is an older archive, which has the code of the functions that this one only declares.
	Rest string
}

type unit struct {
	Archive
	*object.File
	rest *object.File
}

// packages is a game's units, by import path.
type packages map[string]unit

// Open reads a program and the archives that it was linked from: the game's and the others, by import path.
// The version is such as "go1.26".
func Open(goroot, version, program string, game map[string]Archive, others map[string]string) (_ *Base, err error) {
	b := &Base{goroot: goroot, packages: packages{}, archives: others, libraries: map[string]*object.File{}, found: map[string]uint64{}}
	if b.builtins, err = object.ReadBuiltins(goroot); err != nil {
		return nil, err
	}
	if b.program, err = readProgram(program, version); err != nil {
		return nil, err
	}
	changed, err := b.read(b.packages, game)
	for _, u := range changed {
		b.learn(u.File)
	}
	if f := b.library("text/template"); f != nil { // which Ebitengine uses, and for which the linker keeps all exported methods
		b.learn(f)
	}
	for _, needed := range []string{"runtime", patch.Path} { // by nearly every patch
		if f := b.library(needed); f != nil {
			f.Lookup("")
		}
	}
	return b, err
}

// read brings a game's packages up to date, and returns those that have changed.
func (b *Base) read(into packages, game map[string]Archive) (changed []unit, err error) {
	for _, pkg := range slices.Sorted(maps.Keys(game)) {
		u := unit{Archive: game[pkg]}
		if into[pkg].Archive == u.Archive {
			continue
		}
		if u.File, err = object.Read(u.Path, b.builtins); err == nil && u.Rest != "" {
			u.rest, err = object.Read(u.Rest, b.builtins)
		}
		if err != nil {
			return nil, err
		}
		into[pkg], changed = u, append(changed, u)
	}
	return changed, nil
}

// library returns the object of a linked package that is not the game's, or nil.
func (b *Base) library(pkg string) *object.File {
	f, tried := b.libraries[pkg]
	if !tried && b.archives[pkg] != "" {
		f, _ = object.Read(b.archives[pkg], b.builtins) // what it would have defined is then refused
		b.libraries[strings.Clone(pkg)] = f
	}
	return f
}

// definitionIn returns the symbol that a reference means, given the game's packages, or nil.
func (b *Base) definitionIn(game packages, s *object.Symbol) *object.Symbol {
	if s.File != nil {
		return s
	}
	for _, pkg := range []string{s.Package, packageOf(s.Name), "runtime"} {
		u, ours := game[pkg]
		if !ours {
			u.File = b.library(pkg)
		}
		for _, f := range []*object.File{u.File, u.rest} {
			if f != nil && s.Name == "" {
				return f.Numbered(s)
			} else if f != nil && f.Lookup(s.Name) != nil {
				return f.Lookup(s.Name)
			}
		}
	}
	return nil
}

// addressIn returns where the program has a symbol, or zero.
func (b *Base) addressIn(game packages, s *object.Symbol) uint64 {
	if !isType(s.Name) && !isItab(s.Name) {
		if s.ABI0 && b.program.address(s.Name+".abi0") != 0 {
			return b.program.address(s.Name + ".abi0")
		}
		return b.program.address(s.Name)
	}
	a, known := b.found[s.Name]
	if known {
		return a
	}
	switch def := b.definitionIn(game, s); {
	case def == nil:
		return 0
	case isItab(s.Name):
		parts := def.Relocs()
		a = b.program.findItab(b.addressIn(game, relocAt(parts, 0).To), b.addressIn(game, relocAt(parts, 8).To), def)
	default:
		a = b.program.findType(def)
	}
	b.found[strings.Clone(s.Name)] = a
	return a
}

func relocAt(relocs []object.Reloc, offset int) object.Reloc {
	return relocs[slices.IndexFunc(relocs, func(r object.Reloc) bool { return r.Offset == offset && r.Size > 0 })]
}
