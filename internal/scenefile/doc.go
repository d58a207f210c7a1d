// Package scenefile turns scene and prefab files into objects with Go values, and says how two versions of them
// correspond. It knows no World. The format is described in docs/scenes.md.
//
// A file goes through three forms:
//
//	document   one file's objects as declared, with positions
//	tree       a file with its prefabs expanded; each object is layers of declarations
//	Template   a tree whose components are values of the game's types
//
// The tree follows from the texts alone, so an object's index means the same in every process.
package scenefile

// The limits. Each is checked before the work that it bounds.
const (
	MaxFileSize = 64 << 20
	MaxDepth    = 250        // of lists and mappings in a file, and of objects and prefabs within each other
	MaxObjects  = 1_000_000  // in a file, its prefabs included
	MaxValues   = 20_000_000 // likewise, with aliases written out
)

// version is the newest format that this package reads.
const version = 1
