package build

import (
	"errors"
	"fmt"
	"go/scanner"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/build/source"
)

// Source is the game's source as it was at one moment.
type Source struct {
	Content uint64 // equal for scans that would build the same game
	Stamp   uint64 // differs too if a file was only saved again

	packages []*scanned // each after those it imports
	program  *source.Program
	embedded uint64
	outdated bool // the graph does not cover it
	syntax   fault.List
	faults   fault.List
}

// scanned is one of the game's packages.
type scanned struct {
	source.Package
	*listed
	sum     sum
	imports []string
	embeds  embedConfig
	open    bool // its imports are being followed
}

// Scan reads the source of the game's packages, following their imports. Files that have not changed cost a stat.
func (b *Builder) Scan() *Source {
	g := b.graph
	settings, dependencies := b.settings(), b.dependencySum()
	s := &Source{outdated: !g.prepared || len(g.faults) > 0 || settings != g.settings || dependencies != g.dependencies}
	if g.main != nil && g.main.Dir != "" {
		b.scanPackage(s, g.main, map[*listed]*scanned{})
	}
	if len(s.syntax) == 0 {
		b.resolve(s)
	}
	total := sum{content: settings ^ dependencies}
	for _, p := range s.packages {
		add(&total.content, p.sum.content)
		add(&total.stamp, p.sum.stamp)
	}
	if len(g.faults) > 0 { // the cure may be a package that does not exist yet
		_ = filepath.WalkDir(filepath.Dir(b.tools.GOMOD), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && path != filepath.Dir(b.tools.GOMOD) {
				return filepath.SkipDir
			} else if filepath.Ext(path) == ".go" {
				total.addFile(b.read(path))
			}
			return nil
		})
	}
	s.Content, s.Stamp = total.content, total.stamp
	return s
}

func (b *Builder) scanPackage(s *Source, l *listed, met map[*listed]*scanned) {
	p := &scanned{Package: source.Package{Path: l.ImportPath}, listed: l, open: true}
	if met[l] = p; l == b.graph.main {
		p.Path = "main"
	}
	paths, _ := b.goFiles(l.Dir)
	for _, path := range paths {
		f := b.read(path)
		if f.err != nil {
			s.faults = append(s.faults, fault.Fault{Message: f.err.Error()})
			continue
		}
		if b.examine(f); f.included {
			p.sum.addFile(f)
		}
		if list, ok := errors.AsType[scanner.ErrorList](f.syntax); ok {
			for _, e := range list {
				s.syntax = append(s.syntax, fault.Fault{File: e.Pos.Filename, Line: e.Pos.Line, Column: e.Pos.Column, Message: e.Msg})
			}
		} else if f.included {
			p.Files = append(p.Files, f.parsed)
		}
	}
	if len(p.Files) == 0 {
		s.faults = append(s.faults, fault.Fault{File: l.Dir, Message: "the package has no Go files"})
	} else if name := p.Files[0].Package; name != l.Name {
		s.outdated = true
	} else if (name == "main") != (p.Path == "main") {
		s.faults = append(s.faults, fault.Fault{File: p.Files[0].Path, Message: "the game's folder must hold package main, and no other may"})
	}
	for _, f := range p.Files {
		for _, i := range f.Imports {
			b.scanImport(s, p, f, i, met)
		}
	}
	p.open, s.packages = false, append(s.packages, p)
}

func (b *Builder) scanImport(s *Source, p *scanned, f *source.File, i source.Import, met map[*listed]*scanned) {
	if slices.Contains(p.imports, i.Path) {
		return
	}
	p.imports = append(p.imports, i.Path)
	complain := func(format string) {
		s.faults = append(s.faults, fault.Fault{File: f.Path, Line: i.Line, Column: i.Column, Message: fmt.Sprintf(format, i.Path)})
	}
	g := b.graph
	imported := g.packages[i.Path]
	// Only the go command knows who may import an internal package.
	known := slices.Contains(p.Imports, i.Path) || imported != nil && !strings.Contains(i.Path, "internal")
	switch {
	case !known || imported != nil && !imported.game && g.exports != nil && g.exports[i.Path] == "" && i.Path != "unsafe":
		s.outdated = true
		complain("package %s cannot be found")
	case imported == nil || !imported.game:
	case met[imported] == nil:
		b.scanPackage(s, imported, met)
	case met[imported].open:
		complain("importing %s makes an import cycle")
	}
}

// resolve joins the packages into a program, and finds the files that they embed.
func (b *Builder) resolve(s *Source) {
	var packages []source.Package
	names := map[string]string{}
	for _, p := range s.packages {
		packages = append(packages, p.Package)
		for _, path := range p.imports {
			if imported := b.graph.packages[path]; imported != nil {
				names[path] = imported.Name
			}
		}
	}
	s.program = source.NewProgram(packages, names)
	for _, p := range s.packages {
		var files sum
		for _, e := range s.program.Embeds(p.Package) {
			if err := b.embed(&p.embeds, &files, p.Dir, e); err != nil {
				s.faults = append(s.faults, fault.Fault{File: e.File, Line: e.Line, Message: fmt.Sprintf("pattern %s: %v", e.Pattern, err)})
			}
		}
		add(&p.sum.content, files.content)
		add(&p.sum.stamp, files.stamp)
		s.embedded += files.content
	}
}
