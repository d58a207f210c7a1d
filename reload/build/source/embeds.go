package source

// Embed is one pattern of a //go:embed line.
type Embed struct {
	Pattern string
	File    string
	Line    int
	Assets  bool // its variable is only given to molt.Assets, which reads the game's folder in the sandbox
}

// Embeds returns a package's patterns.
func (p *Program) Embeds(pkg Package) (embeds []Embed) {
	for _, f := range pkg.Files {
		for _, d := range f.decls {
			for _, pattern := range d.embeds {
				embeds = append(embeds, Embed{pattern, f.Path, d.line, p.onlyAssets(p.byName[pkg.Path+"."+d.name])})
			}
		}
	}
	return embeds
}

func (p *Program) onlyAssets(v *node) bool {
	uses, asAssets := 0, 0
	count := func(from *node, refs []ref) (n int) {
		for _, r := range refs {
			if r.name == v.name || r.qualifier == v.name {
				if to, _ := p.declared(from, r); to == v {
					n++
				}
			}
		}
		return n
	}
	for _, n := range p.decls {
		for _, c := range n.parts {
			uses, asAssets = uses+count(n, c.refs), asAssets+count(n, c.assets)
		}
	}
	return asAssets > 0 && uses == asAssets
}
