package tests

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

// checkoutFiles returns the text of the files with an ending, by path.
func checkoutFiles(t *testing.T, ending string) map[string]string {
	texts, checkout := map[string]string{}, os.DirFS(drive.Checkout())
	err := fs.WalkDir(checkout, ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ending) {
			var text []byte
			text, err = fs.ReadFile(checkout, name)
			texts[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

var (
	goBlock   = regexp.MustCompile("(?s)```go\n(.*?)```")
	diffBlock = regexp.MustCompile("(?s)```diff (\\S+)\n(.*?)```")
	anyBlock  = regexp.MustCompile("(?s)```.*?```")
	localLink = regexp.MustCompile(`\]\(([^:)#]+)[#)]`)
)

func TestDocsQuoteRealCodeAndLinkToRealFiles(t *testing.T) {
	var code strings.Builder
	for _, text := range checkoutFiles(t, ".go") {
		code.WriteString(text)
	}
	for name, text := range checkoutFiles(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(code.String(), block[1]) {
				t.Errorf("%s quotes what no Go file has:\n%s", name, block[1])
			}
		}
		for _, link := range localLink.FindAllStringSubmatch(anyBlock.ReplaceAllString(text, ""), -1) {
			if _, err := fs.Stat(os.DirFS(drive.Checkout()), path.Join(path.Dir(name), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestTutorial(t *testing.T) {
	t.Parallel()
	m := drive.NewModule(t)
	m.Dir = m.Path("cöins and more")
	command(t, drive.Checkout(), nil, "new", m.Dir).succeeds()
	s := m.Start(sandbox, nil, "-headless", "-json")
	s.Expect(wire.EventReady)
	command(t, m.Dir, nil, "ctl", "set", "Player", "Player.score", "7").succeeds()

	edits := diffBlock.FindAllStringSubmatch(checkoutFiles(t, "tutorial.md")["docs/tutorial.md"], -1)
	if len(edits) == 0 {
		t.Fatal("the tutorial has no edits")
	}
	for _, edit := range edits {
		var before, after string
		for line := range strings.Lines(edit[2]) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		if m.Edit(edit[1], before, after); !strings.HasSuffix(edit[1], "_test.go") {
			if r := s.Next(); !slices.Contains([]string{wire.EventScene, wire.EventPatched, wire.EventReloaded}, r.Event.Event) {
				t.Fatalf("after\n%sthe sandbox says %s: %s", edit[2], r.Event.Event, r.Message)
			}
		}
	}
	command(t, m.Dir, nil, "ctl", "get", "Player", "Player.score").succeeds("7")
	command(t, m.Dir, nil, "test", "-v").succeeds("PASS: TestCoinsFall")
	command(t, m.Dir, nil, "check").succeeds()
}

func TestExportedNamesHaveDocComments(t *testing.T) {
	for name, text := range checkoutFiles(t, ".go") {
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		} else if file.Name.Name == "main" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata/") {
			continue
		}
		check := func(id *ast.Ident, docs ...*ast.CommentGroup) {
			if id.IsExported() && !slices.ContainsFunc(docs, func(d *ast.CommentGroup) bool { return d.Text() != "" }) {
				t.Errorf("%s: %s has no doc comment", name, id.Name)
			}
		}
		for _, d := range file.Decls {
			switch d := d.(type) {
			case *ast.FuncDecl:
				if d.Recv == nil || token.IsExported(strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*")) {
					check(d.Name, d.Doc)
				}
			case *ast.GenDecl:
				for _, spec := range d.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok {
						check(spec.Name, d.Doc, spec.Doc)
					}
					if spec, ok := spec.(*ast.ValueSpec); ok {
						check(spec.Names[0], d.Doc, spec.Doc, spec.Comment)
					}
				}
			}
		}
	}
}
