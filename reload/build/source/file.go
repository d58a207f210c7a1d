// Package source reads from a game's syntax what reflection cannot see: its package variables, enums and
// function literals, which code has already run at start, and so whether an edit can be patched in.
// It checks no types, which would take longer than the compile; where a name is unclear, it assumes the worst.
package source

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/reload/manifest"
)

// File is what one Go file declares. It does not change once parsed.
type File struct {
	Path    string
	Package string
	Imports []Import

	text       []byte
	groups     []*group
	qualifiers map[string]bool
	values     map[ref]int // how often a name is used otherwise than by calling it
	decls      []*decl
	literals   manifest.Literals
}

// Import is one import of a file.
type Import struct {
	Name, Path   string // Name is empty unless the file gives one
	Line, Column int

	span
}

// span is a stretch of a file's text.
type span struct{ from, to int }

// group is one declaration as written, which may declare many names.
type group struct {
	span
	decls      []*decl
	localTypes int

	body           span            // of a function that can be declared without it
	headQualifiers map[string]bool // the names that the rest of it selects from
}

type declKind int

const (
	function declKind = iota
	method
	variable
	constant
	typeName
)

func (k declKind) String() string {
	return [...]string{"function", "method", "variable", "constant", "type"}[k]
}

// decl is one name declared at the top of a file.
type decl struct {
	kind   declKind
	name   string // T.M for a method; init and _ get a suffix that makes them unique
	file   *File
	group  *group
	line   int
	place  string // its file and its number among that file's declarations of its kind
	text   uint64 // a hash of its tokens
	head   uint64 // of a function's signature, or of a variable's initialiser
	parts  []*code
	listed string // how the manifest spells it, if it can
	skip   bool

	returned    []int    // the literals, among the file's, that a function returns
	embeds      []string // a variable's patterns
	enum        ref      // a constant's type, if it states one
	iota, shift bool
}

// Parse reads one file. Its error is a scanner.ErrorList.
func Parse(path string, text []byte) (*File, error) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, path, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	r := &reader{File: &File{Path: path, Package: syntax.Name.Name, text: text}, positions: positions.File(syntax.FileStart)}
	for _, spec := range syntax.Imports {
		at := r.positions.Position(spec.Pos())
		i := Import{Line: at.Line, Column: at.Column, span: r.spanOf(nil, spec)}
		if i.Path, _ = strconv.Unquote(spec.Path.Value); spec.Name != nil {
			i.Name = spec.Name.Name
		}
		r.Imports = append(r.Imports, i)
	}
	for _, d := range syntax.Decls {
		switch d := d.(type) {
		case *ast.FuncDecl:
			r.groups = append(r.groups, &group{span: r.spanOf(d.Doc, d)})
			r.function(d)
		case *ast.GenDecl:
			if d.Tok != token.IMPORT {
				r.groups = append(r.groups, &group{span: r.spanOf(d.Doc, d)})
				r.specs(d)
			}
		}
	}
	r.qualifiers = qualifiers(r.groups, func(*group) bool { return true })
	r.countValues()
	return r.File, nil
}

func (f *File) countValues() {
	f.values = map[ref]int{}
	for _, d := range f.decls {
		for _, c := range d.parts {
			for _, r := range c.refs {
				f.values[r]++
			}
			for _, r := range c.calls {
				f.values[r]--
			}
		}
	}
	maps.DeleteFunc(f.values, func(_ ref, n int) bool { return n <= 0 })
}

type reader struct {
	*File
	positions *token.File
	counts    [typeName + 1]int
}

func (r *reader) spanOf(doc *ast.CommentGroup, n ast.Node) span {
	s := span{r.positions.Offset(n.Pos()), r.positions.Offset(n.End())}
	if doc != nil {
		s.from = r.positions.Offset(doc.Pos())
	}
	return s
}

// hash ignores comments and layout.
func (r *reader) hash(nodes ...ast.Node) uint64 {
	sum := fnv.New64a()
	for _, n := range nodes {
		text := r.text[r.positions.Offset(n.Pos()):r.positions.Offset(n.End())]
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
		var buf []byte
		for _, t, literal := s.Scan(); t != token.EOF; _, t, literal = s.Scan() {
			if buf = append(buf, byte(t)); t != token.SEMICOLON {
				buf = append(buf, literal...)
			}
		}
		sum.Write(buf)
	}
	return sum.Sum64()
}

func (r *reader) add(kind declKind, name string, at ast.Node, docs ...*ast.CommentGroup) *decl {
	r.counts[kind]++
	d := &decl{kind: kind, name: name, listed: name, file: r.File, line: r.positions.Line(at.Pos()), place: fmt.Sprint(filepath.Base(r.Path), "#", r.counts[kind])}
	if name == "_" || name == "init" {
		d.name, d.listed = name+" in "+d.place, ""
	}
	for _, doc := range docs {
		for i := 0; doc != nil && i < len(doc.List); i++ {
			text := strings.TrimSpace(doc.List[i].Text)
			d.skip = d.skip || strings.HasPrefix(strings.TrimSpace(text[2:])+" ", "molt:skip ")
			if patterns, ok := strings.CutPrefix(text, "//go:embed "); ok {
				d.embeds, d.skip = append(d.embeds, splitQuoted(patterns)...), true
			}
		}
	}
	d.group = r.groups[len(r.groups)-1]
	r.decls, d.group.decls = append(r.decls, d), append(d.group.decls, d)
	return d
}

func splitQuoted(text string) (words []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		word, err := strconv.QuotedPrefix(text)
		if err != nil {
			word = strings.Fields(text)[0]
		}
		if text = text[len(word):]; err == nil {
			word, _ = strconv.Unquote(word)
		}
		words = append(words, word)
	}
	return words
}

func (r *reader) function(f *ast.FuncDecl) {
	kind, name, listed, generic := function, f.Name.Name, f.Name.Name, f.Type.TypeParams != nil
	if f.Recv != nil && len(f.Recv.List) == 1 {
		receiver := ast.Unparen(f.Recv.List[0].Type)
		star, pointer := receiver.(*ast.StarExpr)
		if pointer {
			receiver = ast.Unparen(star.X)
		}
		_, plain := receiver.(*ast.Ident)
		kind, name, generic = method, rootName(receiver)+"."+name, !plain
		if listed = name; pointer {
			listed = "(*" + rootName(receiver) + ")." + f.Name.Name
		}
	}
	d := r.add(kind, name, f)
	if d.listed = listed; generic || f.Body == nil || f.Name.Name == "_" || name == "init" || name == "main" {
		d.listed = ""
	}
	if d.listed != "" {
		d.group.body, d.group.headQualifiers = r.spanOf(nil, f.Body), map[string]bool{}
		for n := range ast.Preorder(f.Type) {
			if selector, ok := n.(*ast.SelectorExpr); ok {
				d.group.headQualifiers[rootName(selector)] = true
			}
		}
	}
	if d.text, d.head = r.hash(f), r.hash(f.Type); kind == method {
		d.head = r.hash(f.Recv.List[0].Type, f.Type)
	}
	r.analyse(d, generic, f)
}

func (r *reader) specs(g *ast.GenDecl) {
	var last *ast.ValueSpec // whose expressions a constant repeats
	for index, spec := range g.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			d := r.add(typeName, spec.Name.Name, spec, g.Doc, spec.Doc)
			if d.text = r.hash(spec); spec.TypeParams != nil || spec.Assign.IsValid() || mayBeConstraint(spec.Type) {
				d.listed = ""
			}
			if spec.TypeParams != nil {
				r.analyse(d, false, spec.TypeParams)
			}
			r.analyse(d, false, spec.Type)
		case *ast.ValueSpec:
			if g.Tok == token.VAR || len(spec.Values) > 0 || last == nil {
				last = spec
			}
			for i, name := range spec.Names {
				values := last.Values
				if len(values) == len(spec.Names) {
					values = values[i : i+1]
				}
				if g.Tok == token.VAR {
					r.value(r.add(variable, name.Name, name, g.Doc, spec.Doc), last.Type, values)
				} else {
					r.constant(r.add(constant, name.Name, name), last.Type, values, index)
				}
			}
		}
	}
}

// mayBeConstraint reports whether a type might be one that no value can have.
func mayBeConstraint(t ast.Expr) bool {
	switch t := ast.Unparen(t).(type) {
	case *ast.Ident:
		return !slices.ContainsFunc([]string{"int", "uint", "float", "complex", "string", "bool", "byte", "rune"}, func(basic string) bool {
			return strings.TrimRight(t.Name, "0123456789") == basic
		})
	case *ast.InterfaceType, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr:
		return true
	}
	return false
}

func (r *reader) value(d *decl, t ast.Expr, values []ast.Expr) {
	var nodes []ast.Node
	for _, v := range values {
		nodes = append(nodes, v)
	}
	if d.head = r.hash(nodes...); t != nil {
		nodes = append(nodes, t)
	}
	d.text = r.hash(nodes...)
	r.analyse(d, false, nodes...)
}

func (r *reader) constant(d *decl, t ast.Expr, values []ast.Expr, index int) {
	r.value(d, t, values)
	for _, v := range values {
		if call, ok := v.(*ast.CallExpr); ok && t == nil {
			t = call.Fun
		}
		for n := range ast.Preorder(v) {
			name, _ := n.(*ast.Ident)
			binary, _ := n.(*ast.BinaryExpr)
			d.iota = d.iota || name != nil && name.Name == "iota"
			d.shift = d.shift || binary != nil && binary.Op == token.SHL
		}
	}
	if d.iota {
		d.text += uint64(index)
	}
	switch t := t.(type) {
	case *ast.Ident:
		d.enum = ref{name: t.Name}
	case *ast.SelectorExpr:
		d.enum = ref{rootName(t.X), t.Sel.Name}
	}
}
