package source

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/manifest"
)

// ref is a use of a name that is not local: name, qualifier.name, or with the qualifier ".", a method of anything.
type ref struct{ qualifier, name string }

// role is when a part of a declaration runs.
type role int

const (
	inline     role = iota // when the declaration does
	registered             // likewise, as an argument that the App keeps
	spawned                // likewise, on a goroutine
	worker                 // after start, on a goroutine of app.Go
	startStage             // when a scene opens
	tickStage              // every tick or frame
)

// code is a part of a declaration.
type code struct {
	role    role
	refs    []ref
	names   []ref // refs, each once
	calls   []ref // those among refs that are called
	ranged  []ref // those among calls whose result is only ranged over
	writes  []ref // variables assigned to, in whole or part
	touches []ref // variables whose address is taken or that have a method called
	assets  []ref // variables given to molt.Assets
	locks   bool
	named   bool // it is only a name, so no code of a function that it names is within it
}

// walker finds the names that a declaration uses, following Go's rules of scope.
type walker struct {
	*reader
	decl      *decl
	code      *code
	generic   bool
	scope     []local
	open      []openLiteral
	transient []ast.Expr
}

type local struct {
	name  string
	isApp bool
}

type openLiteral struct{ index, scope int }

func (r *reader) analyse(d *decl, generic bool, nodes ...ast.Node) {
	w, first := &walker{reader: r, decl: d, generic: generic}, len(r.literals)
	w.part(inline, nodes...)
	for i := range r.literals[first:] {
		r.literals[first+i].Index, r.literals[first+i].Of = i, len(r.literals)-first
	}
}

func (w *walker) part(role role, nodes ...ast.Node) {
	outer := w.code
	w.code = &code{role: role, named: role >= worker && rootName(nodes[0].(ast.Expr)) != ""}
	w.decl.parts = append(w.decl.parts, w.code)
	w.walk(nodes...)
	w.code.names = slices.Clone(w.code.refs)
	slices.SortFunc(w.code.names, func(a, b ref) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.qualifier, b.qualifier))
	})
	w.code.names, w.code = slices.Compact(w.code.names), outer
}

func (w *walker) walk(nodes ...ast.Node) {
	for _, n := range nodes {
		if n != nil {
			ast.Inspect(n, w.visit)
		}
	}
}

func (w *walker) children(n ast.Node) {
	ast.Inspect(n, func(inner ast.Node) bool { return inner == n || w.visit(inner) })
}

func asNodes(list []ast.Expr) (nodes []ast.Node) {
	for _, e := range list {
		nodes = append(nodes, e)
	}
	return nodes
}

// visit reports whether n's children are still to be walked.
func (w *walker) visit(n ast.Node) bool {
	outer := len(w.scope)
	switch n := n.(type) {
	case *ast.Ident:
		if w.lookUp(n.Name) == nil {
			w.code.refs = append(w.code.refs, ref{name: n.Name})
		}
	case *ast.SelectorExpr:
		if x, ok := n.X.(*ast.Ident); ok && w.lookUp(x.Name) == nil {
			w.code.refs = append(w.code.refs, ref{x.Name, n.Sel.Name})
		} else {
			w.code.refs = append(w.code.refs, ref{".", n.Sel.Name})
			w.walk(n.X)
		}
	case *ast.Field:
		w.walk(n.Type)
	case *ast.FuncDecl:
		w.function(n.Recv, n.Type, n.Body)
	case *ast.FuncLit:
		w.literal(n)
	case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.CaseClause, *ast.CommClause:
		w.children(n)
		w.scope = w.scope[:outer]
	case *ast.RangeStmt:
		if call, ok := n.X.(*ast.CallExpr); ok {
			if root, selected := rootOf(call.Fun); root != "" && w.lookUp(root) == nil && selected == "" {
				w.code.ranged = append(w.code.ranged, ref{name: root})
			} else if root != "" && w.lookUp(root) == nil && types.ExprString(call.Fun) == root+"."+selected {
				w.code.ranged = append(w.code.ranged, ref{root, selected})
			}
		}
		w.walk(n.X)
		w.assign(n.Tok, n.Key, n.Value)
		w.walk(n.Body)
		w.scope = w.scope[:outer]
	case *ast.AssignStmt:
		w.walk(asNodes(n.Rhs)...)
		w.assign(n.Tok, n.Lhs...)
	case *ast.IncDecStmt:
		w.assign(n.Tok, n.X)
	case *ast.ValueSpec:
		w.walk(append(asNodes(n.Values), n.Type)...)
		for _, name := range n.Names {
			w.scope = append(w.scope, local{name: name.Name})
		}
	case *ast.TypeSpec:
		if w.scope = append(w.scope, local{name: n.Name.Name}); !n.Assign.IsValid() {
			w.decl.group.localTypes++
		}
		w.walk(n.Type)
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			w.code.touches = w.appendVariable(w.code.touches, n.X)
		}
		return true
	case *ast.ReturnStmt:
		if len(w.open) == 0 && len(n.Results) == 1 && is[*ast.FuncLit](n.Results[0]) {
			w.decl.returned = append(w.decl.returned, len(w.literals))
		}
		return true
	case *ast.GoStmt:
		w.part(spawned, n.Call)
	case *ast.CallExpr:
		return w.call(n)
	default:
		return true
	}
	return false
}

func is[T any](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

// lookUp returns the local of that name, if any, and notes the literals that capture it.
func (w *walker) lookUp(name string) *local {
	for i, l := range slices.Backward(w.scope) {
		if l.name != name || name == "_" {
			continue
		}
		for _, open := range w.open {
			w.literals[open.index].Captures = w.literals[open.index].Captures || i < open.scope
		}
		return &w.scope[i]
	}
	return nil
}

func (w *walker) function(receiver *ast.FieldList, t *ast.FuncType, body *ast.BlockStmt) {
	outer := len(w.scope)
	var declared []local
	for _, list := range []*ast.FieldList{receiver, t.TypeParams, t.Params, t.Results} {
		for i := 0; list != nil && i < len(list.List); i++ {
			field := list.List[i]
			w.walk(field.Type)
			for _, name := range field.Names {
				declared = append(declared, local{name.Name, types.ExprString(field.Type) == "*"+w.importName(scenePath)+".App"})
			}
		}
	}
	if w.scope = append(w.scope, declared...); body != nil {
		w.walk(body)
	}
	w.scope = w.scope[:outer]
}

func (w *walker) literal(f *ast.FuncLit) {
	var signature []string
	for _, list := range []*ast.FieldList{f.Type.Params, f.Type.Results} {
		for i := 0; list != nil && i < len(list.List); i++ {
			signature = append(signature, slices.Repeat([]string{types.ExprString(list.List[i].Type)}, max(1, len(list.List[i].Names)))...)
		}
		signature = append(signature, ";")
	}
	at := w.positions.Position(f.Pos())
	w.open = append(w.open, openLiteral{len(w.literals), len(w.scope)})
	// Generic code captures its type arguments.
	w.literals = append(w.literals, manifest.Literal{File: filepath.ToSlash(at.Filename), Line: at.Line, Decl: w.decl.name,
		Signature: strings.Join(signature, " "), Hash: w.hash(f), Captures: w.generic, Transient: w.code.role != spawned && slices.Contains(w.transient, ast.Expr(f))})
	w.function(nil, f.Type, f.Body)
	w.open = w.open[:len(w.open)-1]
}

func (w *walker) assign(operator token.Token, targets ...ast.Expr) {
	for _, target := range targets {
		if name, ok := target.(*ast.Ident); ok && operator == token.DEFINE {
			w.scope = append(w.scope, local{name: name.Name})
		} else if target != nil {
			w.code.writes = w.appendVariable(w.code.writes, target)
			w.walk(target)
		}
	}
}

func (w *walker) call(n *ast.CallExpr) (descend bool) {
	switch callee := n.Fun.(type) {
	case *ast.FuncLit:
		w.transient = append(w.transient, callee)
	case *ast.Ident:
		if w.lookUp(callee.Name) == nil {
			w.code.calls = append(w.code.calls, ref{name: callee.Name})
		}
		if len(n.Args) > 0 && (callee.Name == "delete" || callee.Name == "clear" || callee.Name == "copy") {
			w.code.writes = w.appendVariable(w.code.writes, n.Args[0])
		}
	case *ast.SelectorExpr:
		receiver, _ := callee.X.(*ast.Ident)
		if receiver != nil && w.lookUp(receiver.Name) != nil && w.lookUp(receiver.Name).isApp {
			w.appCall(callee.Sel.Name, n.Args)
			return false
		}
		w.code.locks = w.code.locks || callee.Sel.Name == "Lock" || callee.Sel.Name == "Do"
		w.code.touches = w.appendVariable(w.code.touches, callee.X)
		if receiver != nil && w.lookUp(receiver.Name) == nil {
			w.code.calls = append(w.code.calls, ref{receiver.Name, callee.Sel.Name})
			if w.keepsNoFuncs(receiver.Name) && (strings.HasSuffix(callee.Sel.Name, "Func") || receiver.Name == "sort") {
				w.transient = append(w.transient, n.Args...)
			}
			if receiver.Name == w.importName(MoltPath) && callee.Sel.Name == "Assets" && len(n.Args) == 1 {
				w.code.assets = w.appendVariable(w.code.assets, n.Args[0])
			}
		}
		if callee.Sel.Name == "Go" || callee.Sel.Name == "AfterFunc" { // as of a sync.WaitGroup, and package time
			w.walk(callee)
			w.part(spawned, asNodes(n.Args)...)
			return false
		}
	}
	return true
}

// keepsNoFuncs reports whether a name is that of a package whose functions only call the functions that they are given.
func (f *File) keepsNoFuncs(name string) bool {
	return slices.Contains([]string{"slices", "maps", "sort", "strings", "bytes"}, name) &&
		slices.ContainsFunc(f.Imports, func(i Import) bool { return i.Path == name && i.Name == "" })
}

// appCall sorts what is handed to an App by when it runs. An argument that is worked out by a call runs now.
func (w *walker) appCall(method string, args []ast.Expr) {
	later := registered
	if stage, ok := strings.CutPrefix(exprString(args, 0), w.importName(scenePath)+"."); method == "Add" && ok && stage == "Start" {
		later = startStage
	} else if method == "Add" && ok && stage != "Load" {
		later = tickStage
	} else if method == "Go" {
		later = worker
	}
	for _, arg := range args {
		switch arg := arg.(type) {
		case *ast.Ident, *ast.FuncLit:
			w.part(later, arg)
		case *ast.SelectorExpr:
			if _, plain := arg.X.(*ast.Ident); !plain {
				w.part(registered, arg.X)
			}
			w.part(later, arg)
		default:
			w.part(registered, arg)
		}
	}
}

func exprString(list []ast.Expr, i int) string {
	if i >= len(list) {
		return ""
	}
	return types.ExprString(list[i])
}

// appendVariable appends the package variable that an expression such as x.f[i] is part of, if any.
func (w *walker) appendVariable(list []ref, e ast.Expr) []ref {
	root, selected := rootOf(e)
	if root == "" || w.lookUp(root) != nil {
		return list
	} else if selected == "" {
		return append(list, ref{name: root})
	}
	return append(list, ref{root, selected})
}

// rootOf returns the name that an expression starts from, and the first name selected from that.
func rootOf(e ast.Expr) (root, selected string) {
	for {
		switch inner := e.(type) {
		case *ast.Ident:
			return inner.Name, selected
		case *ast.SelectorExpr:
			e, selected = inner.X, inner.Sel.Name
		case *ast.IndexExpr:
			e = inner.X
		case *ast.IndexListExpr:
			e = inner.X
		case *ast.SliceExpr:
			e = inner.X
		case *ast.StarExpr:
			e = inner.X
		case *ast.ParenExpr:
			e = inner.X
		default:
			return "", ""
		}
	}
}

func rootName(e ast.Expr) string {
	root, _ := rootOf(e)
	return root
}

// MoltPath is the import path of molt's module.
const MoltPath = "github.com/molt-engine/molt"

const scenePath = MoltPath + "/scene"

// importName returns what this file calls one of molt's packages.
func (f *File) importName(path string) string {
	for _, i := range f.Imports {
		if i.Path == path && i.Name != "" {
			return i.Name
		}
	}
	return path[strings.LastIndex(path, "/")+1:]
}
