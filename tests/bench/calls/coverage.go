package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/tests/internal/drive"
)

// untimed returns the public functions that this program never names. A method is known by its name alone.
func untimed() (missing []string) {
	named := map[string]bool{}
	for _, file := range sourceIn("tests/bench/calls") {
		for n := range ast.Preorder(file) {
			if selector, ok := n.(*ast.SelectorExpr); ok {
				named[selector.Sel.Name], named[types.ExprString(selector)] = true, true
			}
		}
	}
	for _, file := range slices.Concat(sourceIn("ecs"), sourceIn("scene"), sourceIn("components")) {
		for _, d := range file.Decls {
			f, ok := d.(*ast.FuncDecl)
			if !ok || !f.Name.IsExported() {
				continue
			}
			if name := file.Name.Name + "." + f.Name.Name; f.Recv == nil && !named[name] {
				missing = append(missing, name)
			} else if f.Recv != nil && !named[f.Name.Name] && token.IsExported(strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")) {
				missing = append(missing, "the method "+name)
			}
		}
	}
	return missing
}

// sourceIn parses the files in and below a folder of the checkout that games can link.
func sourceIn(folder string) (files []*ast.File) {
	err := filepath.WalkDir(filepath.Join(drive.Checkout(), folder), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "internal" || entry.Name() == "scenetest":
			return fs.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			var file *ast.File
			file, err = parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	return files
}
