package scene

import (
	"github.com/molt-engine/molt/internal/scenefile"
)

// Check is what [Runner.CheckFiles] finds.
type Check struct {
	Files  int
	Faults error             // with a line for each, or nil
	Fixed  map[string]string // by path: the text with today's names, of each file that has former ones
}

// CheckFiles reads every scene and prefab file of the game against its types. Any goroutine may call it.
//
//go:noinline
func (r *Runner) CheckFiles() Check {
	g := engineAt(r.engine)
	types, _ := g.describeTypes()
	names := scenefile.All(g.options.Files)
	faults, fixed := g.files.library.Check(names, types)
	if faults == nil {
		return Check{len(names), nil, fixed}
	}
	return Check{len(names), faults, fixed}
}

// JSONSchema describes the game's scene and prefab files, for editors.
//
//go:noinline
func (r *Runner) JSONSchema() []byte { return engineAt(r.engine).fileTypes().JSONSchema() }
