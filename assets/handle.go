// Package assets names a game's files, and turns each into a value once, and again when it is saved.
//
//   - Name a file: [Path], or its path in a scene file, for a field of type [Handle].
//   - Read a format of your own: [Loader], [JSON].
//
// Images, fonts, shaders and sounds have their loaders in the packages that use them. See docs/assets.md.
package assets

import (
	"fmt"
	"hash/fnv"
	"sync"

	"github.com/molt-engine/molt/internal/files"
)

// Handle names a file. It is a hash of the path, so it is plain data, and means the same in every run.
// The zero value is no file.
type Handle struct{ hash uint64 }

// paths is those that handles have been made of. A path has one handle, so scenes can share it.
var paths sync.Map

// Path returns the handle of a file, given from the game's folder. It reads nothing.
//
//go:noinline
func Path(path string) Handle {
	if path == "" {
		return Handle{}
	}
	if clean, err := files.Clean(path); err == nil { // else loading reports it
		path = clean
	}
	h := handleOf(path)
	if _, known := paths.Load(h); !known {
		paths.Store(h, path)
	}
	return h
}

func handleOf(path string) Handle {
	sum := fnv.New64a()
	sum.Write([]byte(path))
	return Handle{sum.Sum64()}
}

// Hash returns the number that h is.
func (h Handle) Hash() uint64 { return h.hash }

// IsZero reports whether h is no file.
func (h Handle) IsZero() bool { return h.hash == 0 }

// String returns the path or, for a handle from another process that has not been loaded yet, the hash.
//
//go:noinline
func (h Handle) String() string {
	if path, known := paths.Load(h); known {
		return path.(string)
	} else if h.IsZero() {
		return ""
	}
	return h.hex()
}

func (h Handle) hex() string { return fmt.Sprintf("%016x", h.hash) }

// UnmarshalText reads a path, as scene files have it.
//
//go:noinline
func (h *Handle) UnmarshalText(text []byte) error {
	_, err := files.Clean(string(text))
	*h = Path(string(text))
	return err
}
