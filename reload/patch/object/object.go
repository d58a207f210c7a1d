// Package object reads the object files of the Go compiler, whose format is described in Go's cmd/internal/goobj.
// It decodes a symbol's relocations only when asked, since a patch needs few of a library's.
package object

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unsafe"
)

var le = binary.LittleEndian

// Kind is the section that a symbol belongs in.
type Kind uint8

// The kinds that a patch can hold.
const (
	Text      Kind = 1
	ReadOnly  Kind = 3
	PlainData Kind = 5
	Data      Kind = 7
	Zeros     Kind = 9
	PlainZero Kind = 10
)

// The flags of a symbol.
const (
	TypeLink      = 1 << 2 // reflection can look it up
	ReflectMethod = 1 << 5 // it finds methods by a name that is not constant
	GoType        = 1 << 6
)

// Symbol is a definition, or a reference to one in another file.
type Symbol struct {
	Name        string
	Package     string // of a reference, if the file says
	ABI0        bool   // a function with the calling convention of assembly
	Private     bool   // it is known by its content, or only within its file
	Kind        Kind
	Flags       uint8
	Size, Align int
	File        *File // nil for a reference

	index int
}

// Reloc is a place in a symbol's data that refers to another. One of size zero only says that the other is used.
type Reloc struct {
	Offset, Size int
	Type         int
	Weak         bool
	Add          int64
	To           *Symbol
}

// The types of relocation.
const (
	Address         = 1
	AddressOffset   = 5
	Call            = 7
	Relative        = 14
	ThreadLocal     = 15
	UsesInInterface = 23
	UsesMethod      = 24
	UsesMethodNamed = 25
	MethodOffset    = 26
	Keep            = 27
)

// File is one package's object.
type File struct {
	Defined []Symbol
	Sources []string

	data     []byte
	symbols  []Symbol // Defined, and then the references by name
	first    [5]int   // of each block of symbols
	indexed  map[reference]*Symbol
	packages []string
	builtins Builtins
	byName   map[string]*Symbol
}

type reference struct{ pkg, index uint32 }

const (
	blockPackages = 1
	blockSources  = 2
	blockSymbols  = 3 // five of them
	blockRelocsAt = 11
	blockAuxAt    = 12
	blockDataAt   = 13
	blockRelocs   = 14
	blockAux      = 15
	blockData     = 16
	blockRefNames = 17

	auxSize = 9
)

// Member returns a file within an archive, or nil.
func Member(archive []byte, name string) []byte {
	const signature, header = 8, 60
	for rest := archive[min(signature, len(archive)):]; len(rest) >= header; {
		size, err := strconv.Atoi(string(bytes.TrimSpace(rest[48:58])))
		if err != nil || size < 0 || size > len(rest)-header {
			return nil
		}
		if string(bytes.TrimSpace(rest[:16])) == name {
			return rest[header:][:size]
		}
		rest = rest[min(header+size+size&1, len(rest)):]
	}
	return nil
}

// Builtins are the runtime's symbols that objects refer to by number.
type Builtins []Symbol

// ReadBuiltins reads the numbering from a toolchain's source, the only place that has it.
func ReadBuiltins(goroot string) (list Builtins, err error) {
	text, err := os.ReadFile(filepath.Join(goroot, "src", "cmd", "internal", "goobj", "builtinlist.go"))
	for _, m := range regexp.MustCompile(`\{"(.+)", (\d)\}`).FindAllSubmatch(text, -1) {
		list = append(list, Symbol{Name: string(m[1]), Package: "runtime", ABI0: m[2][0] == '0'})
	}
	return list, err
}

// Read reads the Go object in an archive that the compiler wrote.
func Read(path string, builtins Builtins) (*File, error) {
	const magic = "\x00go120ld"
	archive, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	member := Member(archive, "_go_.o")
	start := bytes.Index(member, []byte("\n!\n"+magic))
	if start < 0 {
		return nil, fmt.Errorf("%s is not in a known format", path)
	}
	f := &File{data: member[start+3:], builtins: builtins, indexed: map[reference]*Symbol{}}
	f.Sources = f.strings(blockSources)
	f.readSymbols()
	f.packages = f.strings(blockPackages)
	for b := f.block(blockRefNames); len(b) > 0; b = b[16:] {
		r := reference{le.Uint32(b), le.Uint32(b[4:])}
		f.indexed[r] = &Symbol{Name: f.string(b[8:]), Package: f.packages[r.pkg], index: int(r.index)}
	}
	return f, nil
}

func (f *File) readSymbols() {
	const size, static = 21, 0xffff
	f.symbols = make([]Symbol, 0, (f.blockStart(blockSymbols+len(f.first))-f.blockStart(blockSymbols))/size)
	for i := range f.first {
		f.first[i] = len(f.symbols)
		for b := f.block(blockSymbols + i); len(b) > 0; b = b[size:] {
			s := Symbol{Name: f.string(b), ABI0: le.Uint16(b[8:]) == 0, Kind: Kind(b[10]), Flags: b[11],
				Size: int(le.Uint32(b[13:])), Align: int(le.Uint32(b[17:])), index: len(f.symbols)}
			if i < len(f.first)-1 {
				s.File = f
				// Temporaries and the caches of type switches are numbered anew in every compile.
				numbered := strings.Contains(s.Name, "..stmp_") || strings.Contains(s.Name, "..typeAssert.") || strings.Contains(s.Name, "..interfaceSwitch.")
				byContent := (i == 1 || i == 2) && !strings.HasPrefix(s.Name, "go:itab.")
				s.Private = s.Kind != Text && (s.Name == "" || byContent || numbered || le.Uint16(b[8:]) == static)
			}
			f.symbols = append(f.symbols, s)
		}
	}
	f.Defined = f.symbols[:f.first[len(f.first)-1]]
}

func (f *File) blockStart(i int) int { return int(le.Uint32(f.data[20+4*i:])) }

func (f *File) block(i int) []byte { return f.data[f.blockStart(i):f.blockStart(i+1)] }

// string returns a string that shares the file's bytes, which never change.
func (f *File) string(ref []byte) string {
	text := f.data[le.Uint32(ref[4:]):][:le.Uint32(ref)]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (f *File) strings(block int) (list []string) {
	for b := f.block(block); len(b) > 0; b = b[8:] {
		list = append(list, f.string(b))
	}
	return list
}

func (f *File) resolve(ref []byte) *Symbol {
	const byName, hashed64, hashed, builtin, own = 1<<31 - 1, 1<<31 - 2, 1<<31 - 3, 1<<31 - 4, 1<<31 - 5
	r := reference{le.Uint32(ref), le.Uint32(ref[4:])}
	switch index := int(r.index); r.pkg {
	case own:
		return &f.symbols[index]
	case hashed64:
		return &f.symbols[f.first[1]+index]
	case hashed:
		return &f.symbols[f.first[2]+index]
	case byName:
		return &f.symbols[f.first[3]+index]
	case builtin:
		return &f.builtins[index]
	}
	if f.indexed[r] == nil && r.pkg != 0 { // a function that is only ever inlined
		f.indexed[r] = &Symbol{Package: f.packages[r.pkg], index: int(r.index)}
	}
	return f.indexed[r]
}

// Numbered returns the definition that a reference without a name means, in the file of its package.
func (f *File) Numbered(reference *Symbol) *Symbol { return &f.Defined[reference.index] }

// Lookup returns the file's definition of a name, or nil. Of two functions, it is the one that Go code calls.
func (f *File) Lookup(name string) *Symbol {
	if f.byName == nil {
		f.byName = make(map[string]*Symbol, len(f.Defined)/4)
		for i := range f.Defined {
			if s := &f.Defined[i]; !s.Private && !(s.Kind == Text && s.ABI0) {
				f.byName[s.Name] = s
			}
		}
	}
	return f.byName[name]
}

// entries returns a defined symbol's part of a block whose entries have the given size.
func (s *Symbol) entries(indexBlock, block, size int) []byte {
	at := s.File.block(indexBlock)[4*s.index:]
	return s.File.block(block)[int(le.Uint32(at))*size : int(le.Uint32(at[4:]))*size]
}

// Data returns a definition's bytes, which may be fewer than its size; the rest are zero. It is nil for nil.
func (s *Symbol) Data() []byte {
	if s == nil {
		return nil
	}
	return s.entries(blockDataAt, blockData, 1)
}

// Relocs returns a definition's relocations.
func (s *Symbol) Relocs() []Reloc {
	const size, weak = 23, 0x8000
	b := s.entries(blockRelocsAt, blockRelocs, size)
	relocs := make([]Reloc, 0, len(b)/size)
	for ; len(b) > 0; b = b[size:] {
		t := le.Uint16(b[5:])
		relocs = append(relocs, Reloc{int(int32(le.Uint32(b))), int(b[4]), int(t &^ weak), t&weak != 0, int64(le.Uint64(b[7:])), s.File.resolve(b[15:])})
	}
	return relocs
}

// GoType returns the type of a variable, or nil.
func (s *Symbol) GoType() *Symbol {
	for b := s.entries(blockAuxAt, blockAux, auxSize); len(b) > 0; b = b[auxSize:] {
		if b[0] == 0 {
			return s.File.resolve(b[1:])
		}
	}
	return nil
}
