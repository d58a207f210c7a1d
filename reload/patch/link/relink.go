package link

import (
	"maps"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

// Relink returns the patch that makes a new process of the program run other archives, and that process's linker.
// It replaces the given packages, which must include main and every package that imports one of them.
func (b *Base) Relink(replaced map[string]Archive) (p *patch.Patch, l *Linker, err error) {
	l = b.NewLinker()
	err = l.attempt(func() error {
		if _, err := l.read(l.game, replaced); err != nil {
			return err
		}
		roots := []*object.Symbol{l.game["main"].Lookup("main.main")}
		for _, pkg := range slices.Sorted(maps.Keys(replaced)) {
			roots, l.replaced = append(roots, l.game[pkg].Lookup(initTask(pkg))), append(l.replaced, manifest.SymbolPrefix(pkg))
		}
		img := newImage(l)
		if err := img.build(roots); err != nil {
			return err
		}
		p = &img.patch
		p.Jumps = []patch.Store{{At: b.program.address("main.main"), Value: img.at[roots[0]]}}
		p.Links = append(p.Links, l.initOrder()...)
		return nil
	})
	return p, l, err
}

// initOrder rewrites the list of what to initialise. The game's packages go last, since they may import more than they did.
func (l *Linker) initOrder() (stores []patch.Store) {
	now := map[uint64]uint64{}
	for pkg := range l.game {
		now[l.program.address(initTask(pkg))] = l.address(&object.Symbol{Name: initTask(pkg)})
	}
	before, at := l.program.initTasks()
	var libraries, game []uint64
	for _, task := range before {
		if now[task] != 0 {
			game = append(game, now[task])
		} else {
			libraries = append(libraries, task)
		}
	}
	for i, task := range append(libraries, game...) {
		if task != before[i] {
			stores = append(stores, patch.Store{At: at + 8*uint64(i), Value: task})
		}
	}
	return stores
}

// isReplaced reports whether the program's symbol of a name, if it has one, may be out of date.
// A long shape is named by a hash, which hides what it mentions; shapes have no identity, so a copy does no harm.
func (l *Linker) isReplaced(s *object.Symbol) bool {
	return l.replaced != nil && strings.Contains(s.Name, "go.shape.") && s.File != nil ||
		slices.ContainsFunc(l.replaced, func(prefix string) bool { return mentions(s.Name, prefix) })
}
