package link

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

// space is how far patches have filled a process.
type space struct {
	code, data uint64   // the next free addresses
	newest     uint64   // the module of the last patch
	active     []uint64 // the modules that reflection and the garbage collector look at
}

// image is one patch in the making.
type image struct {
	*Linker
	patch   patch.Patch
	symbols []*object.Symbol // in the order they were found to be needed
	at      map[*object.Symbol]uint64
	named   map[string]*object.Symbol // those of symbols that get their first address
	values  map[string]uint64         // the function values that have been made, by function

	funcs, listed, scanned []*object.Symbol // of symbols: code, the types that reflection must find, and data with pointers
}

func newImage(l *Linker) *image {
	return &image{Linker: l, at: map[*object.Symbol]uint64{}, named: map[string]*object.Symbol{}, values: map[string]uint64{},
		patch: patch.Patch{Code: patch.Memory{At: l.space.code}, Data: patch.Memory{At: l.space.data}, Runtime: l.program.runtime}}
}

// build links some symbols, and all that they need and the process lacks.
func (img *image) build(roots []*object.Symbol) error {
	probe := img.definition(&object.Symbol{Name: patch.ProbeSymbol})
	for _, s := range append(slices.Clip(roots), probe) {
		if img.include(s); img.address(s) == 0 {
			img.named[s.Name] = s
		}
	}
	for i := 0; i < len(img.symbols); i++ {
		if err := img.gather(img.symbols[i]); err != nil {
			return err
		}
	}
	if err := img.layOut(); err != nil {
		return err
	}
	for _, s := range img.symbols {
		if err := img.relocate(s); err != nil {
			return err
		}
	}
	img.addCodeModule()
	if err := img.addDataModule(); err != nil {
		return err
	}
	if img.space.code = reserve(&img.patch.Code, 0, 64); img.space.code-img.program.address(patch.CodeSymbol) > patch.CodeSize {
		return errFull
	}
	img.patch.Probe, img.patch.Data.Data = img.at[probe], bytes.TrimRight(img.patch.Data.Data, "\x00")
	return nil
}

var errFull = errors.New("the process has no room for more patches")

func (img *image) include(s *object.Symbol) {
	if _, included := img.at[s]; !included {
		img.at[s], img.symbols = 0, append(img.symbols, s)
	}
}

// gather includes what a symbol needs and the process lacks.
func (img *image) gather(s *object.Symbol) error {
	if s.Flags&object.ReflectMethod != 0 && !img.usage.reflective {
		return fmt.Errorf("%s is the first to find methods by reflection", short(s.Name))
	}
	if s.Kind == object.Text {
		for _, data := range s.Function().FuncData {
			if data != nil && data.File == nil {
				return fmt.Errorf("%s has tables in another file", short(s.Name))
			} else if data != nil {
				img.include(data)
			}
		}
	}
	for _, r := range s.Relocs() {
		if r.To == nil {
			continue
		}
		err := img.checkUse(s, r)
		// A type does not need the type of a pointer to it. All else that is weak, such as a method, may be used later.
		if err == nil && r.Size > 0 && !(r.Weak && r.Type == object.AddressOffset) {
			err = img.need(r.To)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (img *image) need(s *object.Symbol) error {
	if function, isValue := strings.CutSuffix(s.Name, "·f"); isValue {
		return img.need(functionOf(s, function))
	}
	if !s.Private && img.named[s.Name] != nil || img.address(s) != 0 {
		return nil
	}
	def := img.definition(s)
	if def == nil || def.Kind == object.Text && s.ABI0 && s.File == nil || !img.canLoad(def) {
		return fmt.Errorf("%s is not in the running program", short(s.Name))
	}
	if img.libraries[packageOf(def.Name)] == def.File && def.Kind == object.Text {
		img.learn(def.File)
	}
	if img.include(def); !def.Private {
		img.named[def.Name] = def
	}
	return nil
}

// canLoad is false for a variable that was dropped along with its initialiser, whose time has passed.
func (img *image) canLoad(def *object.Symbol) bool {
	switch def.Kind {
	case object.Text, object.ReadOnly, object.PlainData, object.PlainZero:
		return true
	case object.Data, object.Zeros:
		return img.known == nil && img.isReplaced(def) ||
			!slices.ContainsFunc(def.Relocs(), func(r object.Reloc) bool { return r.Type == object.Keep })
	}
	return false
}

// functionOf returns the function that a function value leads to.
func functionOf(value *object.Symbol, name string) *object.Symbol {
	if value.File != nil {
		return value.Relocs()[0].To
	}
	return &object.Symbol{Name: name, Package: value.Package}
}

// reserve adds zeros to memory, and returns their address.
func reserve(m *patch.Memory, size, align int) uint64 {
	m.Data = append(m.Data, make([]byte, int(-(m.At+uint64(len(m.Data)))&uint64(align-1))+size)...)
	return m.At + uint64(len(m.Data)-size)
}

// add appends bytes to the image, and returns their address.
func (img *image) add(data []byte) uint64 {
	at := reserve(&img.patch.Code, len(data), 8)
	copy(img.bytes(at), data)
	return at
}

func (img *image) bytes(at uint64) []byte {
	if m := img.patch.Data; at-m.At < uint64(len(m.Data)) {
		return m.Data[at-m.At:]
	}
	return img.patch.Code.Data[at-img.patch.Code.At:]
}

// layOut gives every symbol its place. Variables lie apart from code, since a store near code stalls the processor.
func (img *image) layOut() error {
	var constants, plain, zeros []*object.Symbol
	room := int(img.program.address(patch.DataSymbol) + patch.DataSize - img.space.data)
	for _, s := range img.symbols {
		group := &constants
		switch {
		case s.Kind == object.Text:
			group = &img.funcs
		case s.Flags&object.TypeLink != 0:
			group = &img.listed
		case isItab(s.Name):
		case s.Kind == object.Data || s.Kind == object.Zeros:
			group = &img.scanned
		case s.Kind == object.PlainData:
			group = &plain
		case s.Kind == object.PlainZero:
			group = &zeros
		}
		if *group = append(*group, s); s.Kind > object.ReadOnly {
			room -= s.Size + 64
		}
	}
	if room < 0 {
		return errFull
	}
	slices.SortFunc(img.listed, func(a, b *object.Symbol) int { return cmp.Compare(stringOf(a), stringOf(b)) })
	img.place(&img.patch.Code, 32, img.funcs)
	img.place(&img.patch.Code, 8, img.listed)
	img.place(&img.patch.Code, 1, constants)
	img.place(&img.patch.Data, 8, slices.Concat(img.scanned, plain, zeros))
	img.space.data = reserve(&img.patch.Data, 0, 8)
	for name, s := range img.named {
		if img.addresses[strings.Clone(name)] = img.at[s]; isItab(name) {
			img.patch.Itabs = append(img.patch.Itabs, img.at[s])
		}
	}
	return nil
}

func (img *image) place(into *patch.Memory, align int, symbols []*object.Symbol) {
	for _, s := range symbols {
		natural, size := s.Align, max(s.Size, 1)
		if s.Kind == object.Text {
			size = max(size, patch.JumpSize)
		} else if natural == 0 && s.Flags&object.TypeLink == 0 { // as the linker does, for vector loads
			for natural = 32; natural > size; {
				natural /= 2
			}
		}
		img.at[s] = reserve(into, size, max(align, natural))
		copy(into.Data[img.at[s]-into.At:], s.Data())
	}
}

// target returns the address that a relocation means, or zero if that is weak and absent.
func (img *image) target(r object.Reloc) uint64 {
	if function, isValue := strings.CutSuffix(r.To.Name, "·f"); isValue {
		if img.values[function] == 0 {
			img.values[function] = img.add(le.AppendUint64(nil, img.address(functionOf(r.To, function))))
		}
		return img.values[function]
	}
	if at := img.at[r.To]; r.To.Private || at != 0 && r.To.Kind == object.Text && r.Add != 0 { // a jump table leads into the new code
		return at
	}
	return img.address(r.To)
}

func (img *image) relocate(s *object.Symbol) error {
	for _, r := range s.Relocs() {
		if r.Size == 0 {
			continue
		}
		at := img.at[s] + uint64(r.Offset)
		var value uint64
		if r.To != nil {
			value = img.target(r)
		}
		switch {
		case r.Type == object.ThreadLocal:
			value = goroutineInThread
		case r.Weak && value == 0:
		case r.Type == object.Address:
			value += uint64(r.Add)
		case r.Type == object.Call || r.Type == object.Relative:
			value += uint64(r.Add) - at - uint64(r.Size)
		case r.Type == object.MethodOffset && !isType(r.To.Name), r.Type == object.AddressOffset && strings.HasSuffix(s.Name, ".wrapinfo"):
			value += uint64(r.Add) - img.program.address(textStart)
		case r.Type == object.MethodOffset || r.Type == object.AddressOffset:
			value += uint64(r.Add) - img.program.address(typesStart)
		default:
			return fmt.Errorf("%s has a relocation of unknown type %d", short(s.Name), r.Type)
		}
		if to := img.bytes(at); r.Size == 8 {
			le.PutUint64(to, value)
		} else {
			le.PutUint32(to, uint32(value))
		}
	}
	return nil
}
