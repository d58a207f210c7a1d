package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

var le = binary.LittleEndian

// program is a file that Go's linker wrote.
type program struct {
	symbols  map[string]uint64
	sections []patch.Memory
	module   fields
	runtime  patch.Runtime
	types    []byte // descriptors and itabs, which the symbol table leaves out
}

func readProgram(path, version string) (*program, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, read := &program{module: modules[version]}, readELF
	if bytes.HasPrefix(file, []byte("MZ")) {
		read = readPE
	}
	if err := read(p, file); err != nil {
		return nil, err
	}
	return p, p.selfTest()
}

// selfTest checks what this package assumes of the runtime against the program.
func (p *program) selfTest() error {
	r := &p.runtime
	for name, into := range map[string]*uint64{
		"runtime.stopTheWorld": &r.StopTheWorld, "runtime.startTheWorld": &r.StartTheWorld, "runtime.allgs": &r.Goroutines,
		"runtime.gcallers": &r.Callers, "runtime.itabTable": &r.Itabs, "runtime.itabAdd": &r.AddItab,
		patch.CodeSymbol: new(uint64), patch.DataSymbol: new(uint64), firstModule: new(uint64), activeModules: new(uint64),
	} {
		if *into = p.address(name); *into == 0 {
			return fmt.Errorf("the program has no %s", name)
		}
	}
	for _, name := range strings.Fields("text etext data edata bss ebss noptrbss enoptrbss types etypes") {
		if p.field(name, 0) != p.address("runtime."+name) {
			return fmt.Errorf("the runtime's module has %s in another place", name)
		}
	}
	p.types = p.bytes(p.field("types", 0), p.field("etypes", 0)-p.field("types", 0))
	tasks, _ := p.initTasks()
	if p.types == nil || p.field("hasmain", 0) != 1 || p.field("next", 0) != 0 || !slices.Contains(tasks, p.address(initTask("main"))) {
		return errors.New("the program is not laid out as expected")
	}
	return nil
}

// bytes returns what a process starts with at an address, or nil.
func (p *program) bytes(at, size uint64) []byte {
	for _, s := range p.sections {
		if at >= s.At && at+size <= s.At+uint64(len(s.Data)) {
			return s.Data[at-s.At:][:size]
		}
	}
	return nil
}

func (p *program) word(at uint64) uint64 {
	if b := p.bytes(at, 8); b != nil {
		return le.Uint64(b)
	}
	return 0
}

// field returns a word of a field of the program's own module.
func (p *program) field(name string, word uint64) uint64 {
	return p.word(p.address(firstModule) + p.module[name] + 8*word)
}

// initTasks returns the runtime's list of what to initialise, and its address.
func (p *program) initTasks() (tasks []uint64, at uint64) {
	at = p.field("inittasks", 0)
	for i := range min(p.field("inittasks", 1), 1<<16) {
		tasks = append(tasks, p.word(at+8*i))
	}
	return tasks, at
}

func initTask(pkg string) string { return manifest.SymbolPrefix(pkg) + ".inittask" }

// linkedName returns how the symbol table spells a name.
func linkedName(name string) string { return strings.ReplaceAll(name, "·", ".") }

func (p *program) address(name string) uint64 { return p.symbols[linkedName(name)] }

// findType returns the address of the descriptor that the linker made from a definition, or zero.
// A descriptor starts with its size and the hash of its name, none of which is relocated.
func (p *program) findType(def *object.Symbol) uint64 {
	head := def.Data()[:typeEqual]
	// A type that is never compared has a twin without the function to do so.
	comparable := slices.ContainsFunc(def.Relocs(), func(r object.Reloc) bool { return r.Offset == typeEqual && r.Size > 0 })
	return p.search(head[typeHash:], typeHash, func(found []byte) bool {
		return bytes.HasPrefix(found, head) && comparable == (le.Uint64(found[typeEqual:]) != 0)
	})
}

// findItab returns the address of the itab that the linker made for an interface and a type, or zero.
func (p *program) findItab(inter, concrete uint64, def *object.Symbol) uint64 {
	head := append(le.AppendUint64(le.AppendUint64(nil, inter), concrete), def.Data()[16:20]...) // and the type's hash
	return p.search(head[8:], 8, func(found []byte) bool { return bytes.HasPrefix(found, head) })
}

// search returns the address of the first record among the types that has some bytes at an offset, and that matches.
func (p *program) search(part []byte, offset int, matches func([]byte) bool) uint64 {
	for from := offset; ; {
		i := bytes.Index(p.types[from:], part)
		if i < 0 {
			return 0
		}
		start := from + i - offset
		if from += i + 1; start%8 == 0 && matches(p.types[start:]) {
			return p.address(typesStart) + uint64(start)
		}
	}
}
