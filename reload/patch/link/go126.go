package link

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
	"github.com/molt-engine/molt/reload/wire"
)

// This file is what the runtime of one version of Go needs to know of new code, on amd64.

// GoVersion is the toolchain whose programs can be patched.
const GoVersion = "go1.26"

const (
	firstModule   = "runtime.firstmoduledata"
	activeModules = "runtime.modulesSlice"
	textStart     = "runtime.text"
	typesStart    = "runtime.types"
	stopTheWorld  = "runtime.stopTheWorld"
	startTheWorld = "runtime.startTheWorld"
	goroutines    = "runtime.allgs"
	callers       = "runtime.gcallers"

	goroutineInThread = 1<<32 - 8 // the offset of g in thread-local storage

	typeHash, typeFlags, typeEqual, typeString = 16, 20, 24, 40 // offsets in a type descriptor
)

type slice struct{ At, Len, Cap uint64 }

// module is runtime.moduledata.
type module struct {
	_                                                uint64
	Names, FilesByUnit, Files, PCTables, Funcs, ByPC slice
	Buckets, MinPC, MaxPC, Text, TextEnd             uint64
	_                                                [13]uint64
	Types, TypesEnd, ReadOnly, FuncData, FuncDataEnd uint64
	_                                                slice
	TypeLinks                                        slice
	_                                                [25]uint64
	Next                                             uint64
}

// tables is a module's tables, as they grow.
type tables struct {
	names, filesByUnit, files, pcTables, funcs, byPC []byte
	units                                            map[*object.File]uint32
}

func (t *tables) name(name string) uint32 {
	t.names = append(append(t.names, name...), 0)
	return uint32(len(t.names) - len(name) - 1)
}

func (t *tables) pcTable(s *object.Symbol) uint32 {
	if len(s.Data()) == 0 {
		return 0
	}
	t.pcTables = append(t.pcTables, s.Data()...)
	return uint32(len(t.pcTables) - len(s.Data()))
}

func (t *tables) unit(f *object.File, goroot string) uint32 {
	if _, added := t.units[f]; !added {
		t.units[f] = uint32(len(t.filesByUnit) / 4)
		for _, path := range f.Sources {
			t.filesByUnit = le.AppendUint32(t.filesByUnit, uint32(len(t.files)))
			t.files = append(append(t.files, strings.Replace(path, "$GOROOT", goroot, 1)...), 0)
		}
	}
	return t.units[f]
}

func words(data []byte, values ...uint32) []byte {
	data, _ = binary.Append(data, le, values)
	return data
}

// addModule describes the image to the runtime. Its offsets count from where the program's do, so
// that a new type can name an old one.
func (img *image) addModule(funcs []*object.Symbol) {
	text, types, last := img.program.address(textStart), img.program.address(typesStart), funcs[len(funcs)-1]
	m := module{MinPC: img.at[funcs[0]], MaxPC: img.at[last] + uint64(last.Size), Text: text,
		Types: types, TypesEnd: img.program.address(patch.ArenaSymbol) + patch.ArenaSize, ReadOnly: types,
		FuncData: img.patch.Image.At, Next: img.space.newest}
	t := &tables{names: []byte{0}, pcTables: []byte{0}, units: map[*object.File]uint32{}}
	var buckets []byte
	for i, s := range funcs {
		t.byPC = words(t.byPC, uint32(img.at[s]-text), uint32(len(t.funcs)))
		img.addFunc(t, s)
		const span, size = 4096, 20 // a search starts at a bucket's function and goes forward
		for uint64(len(buckets)/size*span) < img.at[s]+uint64(s.Size)-m.MinPC {
			buckets = words(buckets, uint32(max(i-1, 0)), 0, 0, 0, 0)
		}
	}
	t.byPC = words(t.byPC, uint32(m.MaxPC-text), 0)
	table := func(data []byte, size int) slice {
		return slice{img.add(data), uint64(len(data) / size), uint64(len(data) / size)}
	}
	m.Names, m.FilesByUnit, m.Files = table(t.names, 1), table(t.filesByUnit, 4), table(t.files, 1)
	m.PCTables, m.Funcs, m.ByPC = table(t.pcTables, 1), table(t.funcs, 1), table(t.byPC, 8)
	m.TypeLinks, m.Buckets, m.TextEnd = table(img.typeLinks(), 4), img.add(buckets), m.MaxPC
	m.FuncDataEnd = m.Buckets

	data, _ := binary.Append(nil, le, m)
	img.space.newest = img.add(data)
	img.patch.Links = []wire.Store{{At: img.program.address(firstModule) + uint64(len(data)) - 8, Value: img.space.newest}}
	if m.TypeLinks.Len > 0 {
		img.space.modules = append(img.space.modules, img.space.newest)
		list, _ := binary.Append(nil, le, img.space.modules)
		header, _ := binary.Append(nil, le, table(list, 8))
		img.patch.Links = append(img.patch.Links, wire.Store{At: img.program.address(activeModules), Value: img.add(header)})
	}
}

// addFunc appends a runtime._func.
func (img *image) addFunc(t *tables, s *object.Symbol) {
	const inlineIndexes, inlineTree, none = 2, 3, 1<<32 - 1
	f := s.Function()
	pcData := make([]uint32, max(len(f.PCData), inlineIndexes+1))
	funcData := slices.Repeat([]uint32{none}, max(len(f.FuncData), inlineTree+1))
	for i, table := range f.PCData {
		pcData[i] = t.pcTable(table)
	}
	for i, data := range f.FuncData {
		if data != nil {
			funcData[i] = uint32(img.at[data] - img.patch.Image.At)
		}
	}
	if len(f.Inlined) > 0 {
		var tree []byte
		for _, call := range f.Inlined {
			var callee object.Function
			name := call.Callee.Name
			if def := img.definition(call.Callee); def != nil {
				callee, name = def.Function(), def.Name
			}
			tree = words(tree, uint32(callee.ID), t.name(name), call.ParentPC, uint32(callee.StartLine))
		}
		pcData[inlineIndexes], funcData[inlineTree] = t.pcTable(f.InlineIndexes), uint32(img.add(tree)-img.patch.Image.At)
	}
	var deferReturn uint32
	for _, r := range s.Relocs() {
		if r.Type == object.Call && r.To != nil && r.To.Name == "runtime.deferreturn" && deferReturn == 0 {
			deferReturn = uint32(r.Offset - 1)
		}
	}
	t.funcs = words(t.funcs, uint32(img.at[s]-img.program.address(textStart)), t.name(s.Name), f.Args, deferReturn,
		t.pcTable(f.StackOffsets), t.pcTable(f.Files), t.pcTable(f.Lines), uint32(len(pcData)), t.unit(s.File, img.goroot),
		uint32(f.StartLine), uint32(f.ID)|uint32(f.Flags)<<8|uint32(len(funcData))<<24)
	t.funcs = words(words(t.funcs, pcData...), funcData...)
}

// typeLinks lists the new types that reflection must find rather than make again, in the order that it searches.
func (img *image) typeLinks() (offsets []byte) {
	linked := slices.DeleteFunc(slices.Clone(img.symbols), func(s *object.Symbol) bool { return s.Flags&object.TypeLink == 0 })
	slices.SortFunc(linked, func(a, b *object.Symbol) int { return cmp.Compare(stringOf(a), stringOf(b)) })
	for _, s := range linked {
		offsets = words(offsets, uint32(img.at[s]-img.program.address(typesStart)))
		img.patch.Types = append(img.patch.Types, img.at[s])
	}
	return offsets
}

// stringOf returns what reflection calls a type.
func stringOf(t *object.Symbol) string {
	const extraStar = 1 << 1
	relocs := t.Relocs()
	name := relocs[slices.IndexFunc(relocs, func(r object.Reloc) bool { return r.Offset == typeString && r.Size > 0 })].To.Data()
	length, width := binary.Uvarint(name[1:])
	text := name[1+width:][:length]
	if t.Data()[typeFlags]&extraStar != 0 {
		text = text[1:]
	}
	return string(text)
}
