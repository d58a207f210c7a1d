package link

import (
	"fmt"
	"slices"
	"strings"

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
		var packages []string
		for pkg := range replaced {
			packages, l.replaced = append(packages, pkg), append(l.replaced, object.Prefix(pkg)+".")
		}
		slices.Sort(packages)
		roots := []*object.Symbol{l.game["main"].Lookup("main.main")}
		for _, pkg := range packages {
			if roots = append(roots, l.game[pkg].Lookup(initTask(pkg))); slices.Contains(roots, nil) || b.program.initSlot(pkg) == 0 {
				return fmt.Errorf("package %s is not initialised as expected", pkg)
			}
		}
		img := newImage(l)
		if err := img.build(roots); err != nil {
			return err
		}
		p = &img.patch
		p.Jumps = []patch.Store{{At: b.program.address("main.main"), Value: img.at[roots[0]]}}
		for i, pkg := range packages {
			p.Links = append(p.Links, patch.Store{At: b.program.initSlot(pkg), Value: img.at[roots[1+i]]})
		}
		return nil
	})
	return p, l, err
}

// isReplaced reports whether the program's symbol of a name, if it has one, may be out of date.
// A long shape is named by a hash, which hides what it mentions; shapes have no identity, so a copy does no harm.
func (l *Linker) isReplaced(s *object.Symbol) bool {
	return l.replaced != nil && strings.Contains(s.Name, "go.shape.") && s.File != nil ||
		slices.ContainsFunc(l.replaced, func(prefix string) bool { return mentions(s.Name, prefix) })
}
