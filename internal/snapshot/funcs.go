package snapshot

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
	"github.com/molt-engine/molt/reload/manifest"
)

// funcs follows named functions by their symbol, and literals that capture nothing by their place in the source.
type funcs struct {
	none     bool // for a save file, which cannot vouch for a function's type
	packages []manifest.Package
	versions []codeVersion        // the program, then each patch
	symbols  map[string][]uintptr // the program's functions; built when first needed
}

type codeVersion struct {
	from     uintptr
	literals manifest.Literals
}

func (f *funcs) init(packages []manifest.Package, literals manifest.Literals) {
	f.packages, f.versions = packages, []codeVersion{{0, literals}}
}

// isLiteral reports whether a symbol names a function literal: f.func1, or f.func1.2 within that one.
func isLiteral(symbol string) bool {
	last := strings.TrimPrefix(symbol[strings.LastIndex(symbol, ".")+1:], "func")
	return last != "" && strings.Trim(last, "0123456789") == ""
}

// isNamed reports whether a symbol names a function or method expression that needs no closure.
func isNamed(symbol string) bool {
	return !isLiteral(symbol) && !strings.ContainsAny(symbol[strings.LastIndex(symbol, "/")+1:], "-[") && !strings.HasPrefix(symbol, "reflect.")
}

func (f *funcs) Describe(fn unsafe.Pointer) value.Func {
	entry := *(*uintptr)(fn)
	described := value.Func{Symbol: physicalFunc(entry).Name()}
	if described.Captures = !isNamed(described.Symbol); !isLiteral(described.Symbol) {
		return described
	}
	var literals manifest.Literals
	for _, v := range f.versions {
		if entry >= v.from {
			literals = v.literals
		}
	}
	if l, ok := literals.At(position(entry)); ok && !l.Captures {
		described.Captures = false
		described.Literal = value.Literal{Decl: l.Decl, Index: l.Index, Of: l.Of, Signature: l.Signature, Hash: l.Hash}
	}
	return described
}

func (f *funcs) Find(want value.Func, old, new *schema.Type) unsafe.Pointer {
	if want.Captures || f.none {
		return nil
	}
	for _, pkg := range f.packages {
		if want.Literal.Decl != "" || !strings.HasPrefix(want.Symbol, manifest.SymbolPrefix(pkg.Path)) {
			continue
		}
		for _, fn := range pkg.Funcs {
			if v := reflect.ValueOf(fn); physicalFunc(v.Pointer()).Name() == want.Symbol && v.CanConvert(new.Go) {
				return funcValue(v.Pointer())
			}
		}
		return nil
	}
	// Nothing tells the type of what is found from here on, so the variable's must be what it was.
	if old.Signature != new.Signature {
		return nil
	}
	if f.symbols == nil {
		f.listSymbols()
	}
	if want.Literal.Decl != "" {
		return f.findLiteral(want.Literal)
	}
	if entries := f.symbols[want.Symbol]; len(entries) == 1 && isNamed(want.Symbol) { // two are assembly and its wrapper
		return funcValue(entries[0])
	}
	return nil
}

func ownCode() uintptr { return reflect.ValueOf(isNamed).Pointer() }

// isReplaced reports whether a package was loaded in place of the program's own copy, which is still there.
func isReplaced(pkg manifest.Package) bool {
	return pkg.Code != 0 && findfunc(pkg.Code).module != findfunc(ownCode()).module
}

func (f *funcs) listSymbols() {
	var loaded uintptr // all replaced packages share a module
	var replaced []string
	for _, pkg := range f.packages {
		if isReplaced(pkg) {
			loaded, replaced = pkg.Code, append(replaced, manifest.SymbolPrefix(pkg.Path))
		}
	}
	f.symbols = map[string][]uintptr{}
	for _, pc := range []uintptr{loaded, ownCode()} {
		for fn := range funcsAround(pc) {
			if name := fn.Name(); pc == loaded || !slices.ContainsFunc(replaced, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
				f.symbols[name] = append(f.symbols[name], fn.Entry())
			}
		}
	}
}

func (f *funcs) findLiteral(want value.Literal) unsafe.Pointer {
	l, ok := f.versions[0].literals.Follow(manifest.Literal{Decl: want.Decl, Index: want.Index, Of: want.Of, Signature: want.Signature, Hash: want.Hash})
	if !ok {
		return nil
	}
	for symbol, entries := range f.symbols { // any copy that inlining made will do
		if isLiteral(symbol) && startLine(physicalFunc(entries[0])) == l.Line {
			if file, _ := position(entries[0]); file == l.File {
				return funcValue(entries[0])
			}
		}
	}
	return nil
}

// funcValue returns a function value for code that captures nothing: a pointer to its address.
func funcValue(entry uintptr) unsafe.Pointer { return unsafe.Pointer(&entry) }
