package source

import (
	"slices"
	"strings"
)

// Package is one of a game's packages.
type Package struct {
	Path  string // "main" for the main package
	Files []*File
}

// Program is one version of all a game's packages, with its names resolved.
type Program struct {
	Packages []Package

	names    map[string]string // of imported packages, by path
	decls    []*node
	byName   map[string]*node            // by package path and name
	scopes   map[string]map[string]*node // the same, by the one and then the other
	methods  map[string][]*node          // by the method's name alone, and by its type's key
	startup  set
	allUsers map[*node][]*node
}

// node is a declaration within a program.
type node struct {
	*decl
	pkg   string
	key   string
	edges [][]*node // by part; worked out when first needed
}

type set map[*node]bool

// NewProgram joins packages. names gives the name of every imported package, by path.
func NewProgram(packages []Package, names map[string]string) *Program {
	p := &Program{Packages: packages, names: names, byName: map[string]*node{}, scopes: map[string]map[string]*node{}, methods: map[string][]*node{}}
	for _, pkg := range packages {
		scope := map[string]*node{}
		p.scopes[pkg.Path] = scope
		for _, f := range pkg.Files {
			for _, d := range f.decls {
				n := &node{decl: d, pkg: pkg.Path, key: pkg.Path + "." + d.name}
				p.decls, p.byName[n.key], scope[d.name] = append(p.decls, n), n, n
				if receiver, name, _ := strings.Cut(d.name, "."); d.kind == method {
					p.methods[name] = append(p.methods[name], n)
					p.methods[pkg.Path+"."+receiver] = append(p.methods[pkg.Path+"."+receiver], n)
				}
			}
		}
	}
	return p
}

// imported returns the path of the package that a file knows by a name, or "".
func (p *Program) imported(f *File, name string) string {
	for _, i := range f.Imports {
		if i.Name == name || i.Name == "" && p.names[i.Path] == name {
			return i.Path
		}
	}
	return ""
}

// declared returns the game's declaration that a ref starts from, or nil, and whether the ref goes on to select from it.
func (p *Program) declared(from *node, r ref) (_ *node, selects bool) {
	name := r.name
	if r.qualifier == "." {
		return nil, true
	} else if r.qualifier != "" {
		if path := p.imported(from.file, r.qualifier); path != "" {
			return p.scopes[path][r.name], false
		}
		name, selects = r.qualifier, true
	}
	found := p.scopes[from.pkg][name]
	for _, i := range from.file.Imports {
		if found == nil && i.Name == "." {
			found = p.scopes[i.Path][name]
		}
	}
	return found, selects
}

// uses returns what one part of a declaration may use.
func (p *Program) uses(n *node, part int) []*node {
	if n.edges == nil {
		n.edges = make([][]*node, len(n.parts))
		for i, c := range n.parts {
			for _, r := range c.names {
				to, selects := p.declared(n, r)
				if to != nil {
					n.edges[i] = append(n.edges[i], to)
				}
				if selects {
					n.edges[i] = append(n.edges[i], p.methods[r.name]...)
				}
			}
		}
	}
	return n.edges[part]
}

// reach adds to a set the roots and all that their parts use, up to the given role.
func (p *Program) reach(into set, upTo role, roots ...*node) set {
	if into == nil {
		into = set{}
	}
	for queue := slices.Clone(roots); len(queue) > 0; {
		n := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; into[n] {
			continue
		}
		into[n] = true
		for i, c := range n.parts {
			if c.role <= upTo {
				queue = append(queue, p.uses(n, i)...)
			}
		}
	}
	return into
}

// usedAs returns all that runs in the given roles.
func (p *Program) usedAs(roles ...role) set {
	found := set{}
	for _, n := range p.decls {
		for i, c := range n.parts {
			if slices.Contains(roles, c.role) {
				p.reach(found, spawned, p.uses(n, i)...)
			}
		}
	}
	return found
}

// atStartup returns all that a new process may run or use before its first tick.
func (p *Program) atStartup() set {
	if p.startup != nil {
		return p.startup
	}
	p.startup = set{}
	for _, n := range p.decls {
		if n.kind == variable || n.kind == typeName || n.key == "main.main" || strings.HasPrefix(n.name, "init ") || p.isEnum(n) {
			p.reach(p.startup, spawned, n)
		}
	}
	// A library calls the exported methods of what it is given, and no selector in the game shows that.
	done := set{}
	for size := 0; size < len(p.startup); {
		size = len(p.startup)
		for _, n := range p.decls {
			if !p.startup[n] || done[n] || !p.callsLibrary(n) {
				continue
			}
			done[n] = true
			for given := range p.reach(nil, inline, n) {
				for _, m := range p.methods[given.key] {
					if m.mayRunUnnamed() {
						p.reach(p.startup, spawned, m)
					}
				}
			}
		}
	}
	return p.startup
}

var calledByMolt = strings.Fields("OnAwake OnEnable OnStart OnUpdate OnDisable OnDestroy BeforeReload AfterReload ReloadPersisted ReloadFailed")

// incurious packages call no methods of their arguments.
var incurious = []string{"math", "strings", "strconv", "errors", "time", "os", "slices", "maps"}

func (p *Program) callsLibrary(n *node) bool {
	for _, c := range n.parts {
		for _, r := range c.calls {
			if r.qualifier == "" {
				continue
			}
			path := p.imported(n.file, r.qualifier)
			ours := slices.ContainsFunc(p.Packages, func(pkg Package) bool { return pkg.Path == path })
			if c.role <= spawned && path != "" && !ours && !strings.HasPrefix(path+"/", MoltPath+"/") && !slices.Contains(incurious, path) {
				return true
			}
		}
	}
	return false
}

// enumOf returns the game's type that a constant states, or nil.
func (p *Program) enumOf(n *node) *node {
	if n.kind != constant || n.listed == "" {
		return nil
	}
	if t, selects := p.declared(n, n.enum); t != nil && !selects && t.kind == typeName {
		return t
	}
	return nil
}

func (p *Program) isEnum(n *node) bool { return p.enumOf(n) != nil }

// NoteValues adds to a set the functions that are used otherwise than by calling them, by package path and name.
func (p *Program) NoteValues(into map[string]bool) {
	for _, pkg := range p.Packages {
		for _, f := range pkg.Files {
			for r := range f.values {
				if n, _ := p.declared(&node{decl: &decl{file: f}, pkg: pkg.Path}, r); n != nil && n.kind == function {
					into[n.key] = true
				}
			}
		}
	}
}
