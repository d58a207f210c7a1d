// Package patch loads newly compiled functions into this process and redirects the old entries to them.
// The sandbox does the linking, in package link; what is left here is copying and a few stores.
package patch

// The names and sizes of the two variables that patches go in. Being part of the program, they
// lie within reach of its 32-bit offsets. Untouched pages cost nothing.
const (
	ArenaSymbol = "github.com/molt-engine/molt/reload/patch.arena"
	ArenaSize   = 256 << 20
	RootsSymbol = "github.com/molt-engine/molt/reload/patch.roots"
	RootsSize   = 32 << 10
)
