package newgame

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
)

const firstTest = `package %s

import (
	"testing"
	"time"

	"github.com/molt-engine/molt/scene/scenetest"
)

func TestPlaysAndSurvivesAReload(t *testing.T) {
	s := scenetest.New(t, %s)
	scenetest.Run(s, 5*time.Second)
	for _, lost := range scenetest.Reload(s) {
		t.Error(lost)
	}
	scenetest.Run(s, 5*time.Second)
}
`

// FirstTest returns a test for the game function in a folder, and the path for it.
func FirstTest(dir string) (path string, text []byte, err error) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err != nil {
			return "", nil, err
		}
		for n := range ast.Preorder(file) {
			if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "molt.Run" && len(call.Args) > 0 {
				if game, ok := call.Args[0].(*ast.Ident); ok {
					return filepath.Join(dir, "main_test.go"), fmt.Appendf(nil, firstTest, file.Name.Name, game.Name), nil
				}
			}
		}
	}
	return "", nil, fmt.Errorf("%s has no tests, and no call such as molt.Run(Game) from which to write a first one", dir)
}
