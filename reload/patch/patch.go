// Package patch loads newly compiled code into this process: into a running game, whose old entries it redirects, or
// in place of a game's packages before they are initialised. The sandbox does the linking, in package link;
// what is left here is copying and a few stores.
package patch

import "runtime"

// Supported reports whether Apply can work on this platform.
const Supported = runtime.GOARCH == "amd64" && (runtime.GOOS == "linux" || runtime.GOOS == "windows")

// Path is this package's import path.
const Path = "github.com/molt-engine/molt/reload/patch"

// The names and sizes of the variables that patches go in. Being part of the program,
// they lie within reach of its 32-bit offsets. Untouched pages cost nothing.
const (
	CodeSymbol, CodeSize = Path + ".code", 160 << 20
	DataSymbol, DataSize = Path + ".data", 64 << 20
	ProbeSymbol          = Path + ".probe"
)

// Patch is code that has been linked for one process. Its addresses are that process's.
type Patch struct {
	Code   Memory   // and read-only data, and the tables that describe both
	Data   Memory   // variables, without their trailing zeros
	Links  []Store  // make the runtime aware of them
	Types  []uint64 // new type descriptors, of which the program must not have made a twin
	Itabs  []uint64 // likewise
	Jumps  []Store  // from a function's entry to its new code
	Guards []Guard
	Probe  uint64 // a new copy of that function

	Runtime Runtime
}

// Runtime holds the addresses of what the runtime does not export.
type Runtime struct{ StopTheWorld, StartTheWorld, Goroutines, Callers, Itabs, AddItab uint64 }

// Memory is bytes and where they go.
type Memory struct {
	At   uint64
	Data []byte
}

// Store is an address to be written at another.
type Store struct{ At, Value uint64 }

// Guard is code in which no goroutine may be when the jumps are written.
type Guard struct {
	From, To uint64
	Func     string
}

// JumpSize is the number of bytes that a jump overwrites.
const JumpSize = 5
