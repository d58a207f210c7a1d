package link

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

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
	for _, v := range values {
		data = le.AppendUint32(data, v)
	}
	return data
}

// table adds an array to the image, and returns the words of a slice of it.
func (img *image) table(data []byte, size int) []uint64 {
	return []uint64{img.add(data), uint64(len(data) / size), uint64(len(data) / size)}
}

// addCodeModule describes the image's code to the runtime. Its offsets count from where the program's do, so
// that a new type can name an old one.
func (img *image) addCodeModule() {
	p, last := img.program, img.funcs[len(img.funcs)-1]
	text, from, to := p.address(textStart), img.at[img.funcs[0]], img.at[last]+uint64(last.Size)
	t := &tables{names: []byte{0}, pcTables: []byte{0}, units: map[*object.File]uint32{}}
	var buckets []byte
	for i, s := range img.funcs {
		t.byPC = words(t.byPC, uint32(img.at[s]-text), uint32(len(t.funcs)))
		img.addFunc(t, s)
		const span, size = 4096, 20 // a search starts at a bucket's function and goes forward
		for uint64(len(buckets)/size*span) < img.at[s]+uint64(s.Size)-from {
			buckets = words(buckets, uint32(max(i-1, 0)), 0, 0, 0, 0)
		}
	}
	m, end := make([]byte, p.module[""]), p.address(patch.CodeSymbol)+patch.CodeSize
	p.module.set(m, "funcnametab", slices.Concat(img.table(t.names, 1), img.table(t.filesByUnit, 4), img.table(t.files, 1),
		img.table(t.pcTables, 1), img.table(t.funcs, 1), img.table(words(t.byPC, uint32(to-text), 0), 8))...)
	p.module.set(m, "findfunctab", img.add(buckets), from, to, text, end)
	p.module.set(m, "types", p.address(typesStart))
	p.module.set(m, "etypes", end)
	p.module.set(m, "rodata", p.address(typesStart), img.patch.Code.At, reserve(&img.patch.Code, 0, 8))
	p.module.set(m, "next", img.space.newest)
	img.space.newest = img.add(m)
	img.patch.Links = append(img.patch.Links, patch.Store{At: p.address(firstModule) + p.module["next"], Value: img.space.newest},
		patch.Store{At: p.address(firstModule) + p.module["etext"], Value: end}) // on Windows, a fault beyond this is not a panic
}

// addDataModule shows the image's variables to the garbage collector, and its types to reflection, which would else make twins.
func (img *image) addDataModule() error {
	if len(img.scanned)+len(img.listed) == 0 {
		return nil
	}
	f := img.program.module
	m := make([]byte, f[""])
	mask, size, err := img.pointerMask()
	f.set(m, "data", img.patch.Data.At, img.patch.Data.At+size)
	f.set(m, "gcdatamask", size/8, img.add(mask))
	if len(img.listed) > 0 {
		// Go 1.26 has a list of offsets, and later versions walk the descriptors, from the second word on.
		last, start := img.listed[len(img.listed)-1], img.at[img.listed[0]]-8
		var offsets []byte
		for _, s := range img.listed {
			offsets, img.patch.Types = words(offsets, uint32(img.at[s]-start)), append(img.patch.Types, img.at[s])
		}
		f.set(m, "types", start)
		f.set(m, "typelinks", img.table(offsets, 4)...)
		f.set(m, "typedesclen", img.at[last]+uint64(last.Size)-start)
	}
	img.space.active = append(img.space.active, img.add(m))
	list, _ := binary.Append(nil, le, img.space.active)
	header, _ := binary.Append(nil, le, img.table(list, 8))
	img.patch.Links = append(img.patch.Links, patch.Store{At: img.program.address(activeModules), Value: img.add(header)})
	return err
}

// pointerMask returns a bit for each word of the variables that have pointers, and their size.
func (img *image) pointerMask() (mask []byte, size uint64, err error) {
	for _, s := range img.scanned {
		var t *object.Symbol
		if s.GoType() != nil {
			t = img.definition(s.GoType())
		}
		if t == nil || t.Data()[typeFlags]&maskOnDemand != 0 {
			return nil, 0, fmt.Errorf("the variable %s is too large", short(s.Name))
		}
		first, pointerWords := (img.at[s]-img.patch.Data.At)/8, le.Uint64(t.Data()[typePointerBytes:])/8
		size = (first + pointerWords) * 8
		mask = append(mask, make([]byte, int(size/64+1)-len(mask))...)
		if pointerWords == 0 {
			continue
		}
		bits := img.definition(relocAt(t.Relocs(), typeMask).To).Data()
		for i := range min(pointerWords, 8*uint64(len(bits))) {
			mask[(first+i)/8] |= bits[i/8] >> (i % 8) & 1 << ((first + i) % 8)
		}
	}
	return mask, size, nil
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
			funcData[i] = uint32(img.at[data] - img.patch.Code.At)
		}
	}
	if len(f.Inlined) > 0 {
		var tree []byte
		for _, call := range f.Inlined {
			var callee object.Function
			name := call.Callee.Name
			if def := img.inlinedBy(s, call.Callee); def != nil {
				callee, name = def.Function(), def.Name
			}
			tree = words(tree, uint32(callee.ID), t.name(name), call.ParentPC, uint32(callee.StartLine))
		}
		pcData[inlineIndexes], funcData[inlineTree] = t.pcTable(f.InlineIndexes), uint32(img.add(tree)-img.patch.Code.At)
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

// stringOf returns what reflection calls a type.
func stringOf(t *object.Symbol) string {
	name := relocAt(t.Relocs(), typeString).To.Data()
	length, width := binary.Uvarint(name[1:])
	text := name[1+width:][:length]
	if t.Data()[typeFlags]&extraStar != 0 {
		text = text[1:]
	}
	return string(text)
}

// inlinedBy returns the definition of a function that another has inlined, or nil.
// One that is known only by its number has that in the archive which the caller was compiled against.
func (img *image) inlinedBy(caller, callee *object.Symbol) *object.Symbol {
	if older := img.game[callee.Package].rest; older != nil && callee.Name == "" && img.game[packageOf(caller.Name)].rest == caller.File {
		return older.Numbered(callee)
	}
	return img.definitionIn(img.game, callee)
}
