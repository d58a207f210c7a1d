package link

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

var le = binary.LittleEndian

// program is the file that a process was started from.
type program struct {
	symbols map[string]elf.Symbol
	types   []byte // the section that holds type descriptors, which the symbol table leaves out
}

func readProgram(path string) (*program, error) {
	f, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	symbols, err := f.Symbols()
	if err != nil {
		return nil, err
	}
	p := &program{symbols: make(map[string]elf.Symbol, len(symbols))}
	for _, s := range symbols {
		p.symbols[s.Name] = s
	}
	for _, name := range []string{patch.ArenaSymbol, patch.RootsSymbol, firstModule, activeModules, textStart, typesStart, stopTheWorld, startTheWorld, goroutines, callers} {
		if p.address(name) == 0 {
			return nil, fmt.Errorf("the program has no %s", name)
		}
	}
	section := f.Section(".rodata")
	if f.Type != elf.ET_EXEC || section == nil || section.Addr != p.address(typesStart) || int(p.symbols[firstModule].Size) != binary.Size(module{}) {
		return nil, errors.New("the program is not laid out as expected")
	}
	p.types, err = section.Data()
	return p, err
}

// linkedName returns how the symbol table spells a name.
func linkedName(name string) string { return strings.ReplaceAll(name, "·", ".") }

func (p *program) address(name string) uint64 { return p.symbols[linkedName(name)].Value }

// findType returns the address of the descriptor that the linker made from a definition, or zero.
// A descriptor starts with its size and the hash of its name, none of which is relocated.
func (p *program) findType(def *object.Symbol) uint64 {
	head := def.Data()[:typeEqual]
	// A type that is never compared has a twin without the function to do so.
	comparable := slices.ContainsFunc(def.Relocs(), func(r object.Reloc) bool { return r.Offset == typeEqual && r.Size > 0 })
	for from := typeHash; ; {
		i := bytes.Index(p.types[from:], head[typeHash:])
		if i < 0 {
			return 0
		}
		start := from + i - typeHash
		if from += i + 1; start%8 == 0 && bytes.HasPrefix(p.types[start:], head) && comparable == (le.Uint64(p.types[start+typeEqual:]) != 0) {
			return p.address(typesStart) + uint64(start)
		}
	}
}
