// Package link links a game's object files against the addresses of a program that Go's linker made. It refuses
// whatever it cannot show to be safe. See docs/internals.md.
//
// For a running process it makes patches, of the functions that differ. A function keeps the entry that it
// first had, and all code calls it there; a patch writes a jump at that entry. For a new process it
// replaces whole packages, types and variables included, which spares a swap Go's linker.
package link

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

// Linker follows the code of one process from patch to patch.
type Linker struct {
	*Base
	game     packages
	replaced []string // the prefixes of the packages that the process does not take from the program
	spent    bool

	known     map[string]*running // the functions of the process; nil until Prepare
	described map[string]*running // the functions of the patch that is being made
	shapes    map[string]uint64   // of the types and dictionaries that the game's packages have defined
	addresses map[string]uint64   // placed so far; zero hides the program's own
	usable    map[string]bool     // types that may be put in interfaces
	space     space
}

// NewLinker returns the linker for a process that runs the program as it is.
func (b *Base) NewLinker() *Linker {
	p := b.program
	return &Linker{Base: b, game: maps.Clone(b.packages), shapes: map[string]uint64{}, addresses: map[string]uint64{}, usable: map[string]bool{},
		space: space{code: p.address(patch.CodeSymbol), data: p.address(patch.DataSymbol), active: []uint64{p.address(firstModule)}}}
}

var errSpent = errors.New("an earlier edit could not be patched")

// attempt does some linking. After an error, every later attempt fails too.
func (l *Linker) attempt(work func() error) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.spent {
		return errSpent
	}
	defer func() {
		if fault := recover(); fault != nil { // Go's linker is always right, and must not be lost to a fault here
			err = fmt.Errorf("the code could not be linked: %v", fault)
		}
		l.spent = err != nil
	}()
	return work()
}

// Prepare describes the code that the process starts with, given its function literals. It must precede Link.
func (l *Linker) Prepare(literals manifest.Literals) error {
	return l.attempt(func() error {
		l.known = map[string]*running{}
		for _, u := range l.game {
			if err := l.checkShapes(u.File); err != nil {
				return err
			}
			l.adopt(u, literals)
		}
		for _, u := range l.game {
			if u.rest != nil {
				l.adopt(unit{File: u.rest}, nil)
			}
		}
		return nil
	})
}

func (l *Linker) adopt(u unit, literals manifest.Literals) {
	for _, now := range describe(u, literals) {
		if s := now.symbol; l.known[s.Name] == nil && l.address(s) != 0 {
			now.copies = []extent{{l.address(s), l.address(s) + uint64(s.Size)}}
			l.known[strings.Clone(s.Name)] = now.detached()
		}
	}
	hashes := hasher{}
	for i := range u.Defined {
		if s := &u.Defined[i]; hasShape(s) && l.addresses[s.Name] != 0 && l.shapes[s.Name] == 0 {
			l.shapes[strings.Clone(s.Name)] = hashes.content(s, s.Relocs())
		}
	}
}

// Change is what the source says of an edit.
type Change struct {
	Before, After manifest.Literals
	Retired       []string // the symbols of functions whose entries must not lead to their new code, if they have any
}

// Link returns the patch that makes the process run the given archives. It must be applied before the next call.
func (l *Linker) Link(game map[string]Archive, c Change) (p *patch.Patch, err error) {
	err = l.attempt(func() error {
		changed, err := l.read(l.game, game)
		if err != nil {
			return err
		}
		replaced, guards, err := l.compare(changed, c)
		if p = new(patch.Patch); err != nil || len(replaced) == 0 {
			return err
		}
		img := newImage(l)
		if err := img.build(replaced); err != nil {
			return err
		}
		for _, s := range replaced {
			img.patch.Jumps = append(img.patch.Jumps, patch.Store{At: l.address(s), Value: img.at[s]})
		}
		for _, s := range img.funcs {
			l.loaded(s, extent{img.at[s], img.at[s] + uint64(s.Size)})
		}
		p, img.patch.Guards = &img.patch, guards
		return nil
	})
	return p, err
}

// address returns where a symbol is in the process, or zero.
func (l *Linker) address(s *object.Symbol) uint64 {
	if s.Private {
		return 0
	} else if a, placed := l.addresses[s.Name]; placed || l.isReplaced(s) {
		return a
	}
	return l.addressIn(l.game, s)
}

// definition returns the symbol that a reference means, or nil.
func (l *Linker) definition(s *object.Symbol) *object.Symbol {
	def := l.definitionIn(l.game, s)
	for _, u := range l.game {
		if def != nil && !def.Private && def.File == u.rest && u.Lookup(def.Name) != nil {
			return u.Lookup(def.Name)
		}
	}
	return def
}
