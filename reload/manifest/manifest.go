// Package manifest holds what reflection cannot see of a game. The sandbox generates a file for each
// of the game's packages that calls [Declare], and sends the [Facts] that it read from the source.
// Games do not use this package, and ordinary builds leave it empty.
package manifest

import (
	"runtime"
	"strings"
)

// Package lists the declarations of one package.
type Package struct {
	Path   string
	Vars   []Named // pointers to them
	Consts []Named // those that may belong to an enum
	Funcs  []any
	Types  []any   // nil pointers to them
	Code   uintptr // an address within its code, which may lie apart from the rest of the program
}

// Named is a declaration's name and value.
type Named struct {
	Name  string
	Value any
}

// Values lets generated code spell []any in a package that has its own "any".
type Values = []any

var declared []Package

// Declare is called by generated code while the program initialises.
//
//go:noinline
func Declare(p Package) {
	p.Code, _, _, _ = runtime.Caller(1)
	declared = append(declared, p)
}

// Packages returns what has been declared.
func Packages() []Package { return declared }

// Facts is what the sandbox read from one version of the source. Keys are qualified by package path.
type Facts struct {
	Vars       map[string]Var
	Types      map[string]Type
	Literals   Literals
	Concurrent bool // whether the game starts goroutines
}

// Var describes a package variable.
type Var struct {
	Recipe    uint64 // a hash of its initialiser and of all that this uses
	Place     string
	Skip      bool // under //molt:skip or //go:embed
	Unguarded bool // a goroutine writes to it without taking a lock
}

// Type describes a named type.
type Type struct {
	Place string
	Skip  bool
	Iota  bool // its constants count with iota
	Shift bool // its constants are shifted bits
}

// SymbolPrefix returns how the symbols of a package begin.
//
//go:noinline
func SymbolPrefix(path string) string {
	last := strings.LastIndex(path, "/") + 1
	return path[:last] + strings.ReplaceAll(path[last:], ".", "%2e") + "."
}
