package link

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
	"github.com/molt-engine/molt/reload/wire"
)

// space is how far patches have filled a process.
type space struct {
	code, roots uint64   // the next free addresses
	newest      uint64   // the module of the last patch
	modules     []uint64 // those that reflection searches
}

// image is one patch in the making.
type image struct {
	*Linker
	patch   wire.Patch
	symbols []*object.Symbol // in the order they were found to be needed
	at      map[*object.Symbol]uint64
	named   map[string]*object.Symbol // those of symbols that get their first address
	values  map[string]uint64         // the function values that have been made, by function
}

func newImage(l *Linker) *image {
	return &image{Linker: l, at: map[*object.Symbol]uint64{}, named: map[string]*object.Symbol{}, values: map[string]uint64{},
		patch: wire.Patch{Image: wire.Memory{At: l.space.code}, Roots: wire.Memory{At: l.space.roots}}}
}

func (img *image) build(replaced []*object.Symbol) (*wire.Patch, error) {
	if len(replaced) == 0 {
		return &img.patch, nil
	}
	for _, s := range replaced {
		img.include(s)
	}
	for i := 0; i < len(img.symbols); i++ {
		if err := img.gather(img.symbols[i]); err != nil {
			return nil, err
		}
	}
	funcs := img.layOut()
	for _, s := range img.symbols {
		if err := img.relocate(s); err != nil {
			return nil, err
		}
	}
	img.addModule(funcs)
	for _, s := range replaced {
		img.patch.Jumps = append(img.patch.Jumps, wire.Store{At: img.address(s), Value: img.at[s]})
	}
	for _, s := range funcs {
		img.loaded(s, extent{img.at[s], img.at[s] + uint64(s.Size)})
	}
	img.space.code, img.space.roots = reserve(&img.patch.Image, 0, 64), reserve(&img.patch.Roots, 0, 8)
	if img.space.code-img.program.address(patch.ArenaSymbol) > patch.ArenaSize || img.space.roots-img.program.address(patch.RootsSymbol) > patch.RootsSize {
		return nil, errors.New("the process has no room for more patches")
	}
	return &img.patch, nil
}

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
		if err == nil && r.Size > 0 && !r.Weak && r.Type != object.MethodOffset {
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
	if img.address(s) != 0 || !s.Private && img.named[s.Name] != nil {
		return nil
	}
	def := img.definition(s)
	if strings.HasPrefix(s.Name, "go:itab.") { // the runtime may have made it already, and interfaces are compared by it
		concrete, _, _ := strings.Cut(strings.TrimPrefix(s.Name, "go:itab."), ",")
		return fmt.Errorf("%s is used as another interface", short(concrete))
	}
	if def == nil || !slices.Contains([]object.Kind{object.Text, object.ReadOnly, object.PlainData, object.PlainZero}, def.Kind) && !isCache(def) ||
		def.Kind == object.Text && s.ABI0 && s.File == nil {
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

// functionOf returns the function that a function value leads to.
func functionOf(value *object.Symbol, name string) *object.Symbol {
	if value.File != nil {
		return value.Relocs()[0].To
	}
	return &object.Symbol{Name: name, Package: value.Package}
}

// isCache reports whether a symbol is where a type switch or assertion keeps a pointer into the heap.
func isCache(s *object.Symbol) bool {
	return strings.Contains(s.Name, "..typeAssert.") || strings.Contains(s.Name, "..interfaceSwitch.")
}

// reserve adds zeros to memory, and returns their address.
func reserve(m *wire.Memory, size, align int) uint64 {
	m.Data = append(m.Data, make([]byte, int(-(m.At+uint64(len(m.Data)))&uint64(align-1))+size)...)
	return m.At + uint64(len(m.Data)-size)
}

// add appends bytes to the image, and returns their address.
func (img *image) add(data []byte) uint64 {
	at := reserve(&img.patch.Image, len(data), 8)
	copy(img.bytes(at), data)
	return at
}

func (img *image) bytes(at uint64) []byte {
	if m := img.patch.Roots; at-m.At < uint64(len(m.Data)) {
		return m.Data[at-m.At:]
	}
	return img.patch.Image.Data[at-img.patch.Image.At:]
}

// layOut gives every symbol its place, the functions first, and returns those.
func (img *image) layOut() (funcs []*object.Symbol) {
	for _, text := range []bool{true, false} {
		for _, s := range img.symbols {
			if text != (s.Kind == object.Text) {
				continue
			}
			into, align := &img.patch.Image, max(s.Align, 8)
			if text {
				funcs, align = append(funcs, s), max(align, 32)
			} else if isCache(s) {
				into = &img.patch.Roots
			} else if s.Align == 0 && s.Size >= 16 { // as the linker does, for vector loads
				align = 32
			}
			img.at[s] = reserve(into, max(s.Size, jumpSize), align)
			copy(img.bytes(img.at[s]), s.Data())
		}
	}
	for name, s := range img.named {
		img.addresses[strings.Clone(name)] = img.at[s]
	}
	return funcs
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
		if r.To != nil && r.Type != object.MethodOffset {
			value = img.target(r)
		}
		switch {
		case r.Type == object.MethodOffset: // as the linker marks a method that no interface can reach
			value = 1<<32 - 1
		case r.Type == object.ThreadLocal:
			value = goroutineInThread
		case r.Weak && value == 0:
		case r.Type == object.Address:
			value += uint64(r.Add)
		case r.Type == object.Call || r.Type == object.Relative:
			value += uint64(r.Add) - at - uint64(r.Size)
		case r.Type == object.AddressOffset && s.Kind != object.Text && strings.HasSuffix(s.Name, ".wrapinfo"):
			value += uint64(r.Add) - img.program.address(textStart)
		case r.Type == object.AddressOffset:
			value += uint64(r.Add) - img.program.address(typesStart)
		default:
			return fmt.Errorf("%s has a relocation of unknown type %d", short(s.Name), r.Type)
		}
		copy(img.bytes(at), le.AppendUint64(nil, value)[:r.Size])
	}
	return nil
}
