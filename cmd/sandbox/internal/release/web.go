package release

import (
	"context"
	_ "embed"
	"html"
	"os"
	"path/filepath"
	"strings"
)

//go:embed page.html
var page string

func (o *Options) writePage(ctx context.Context, dir string) error {
	root, err := o.goCommand(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	support, err := os.ReadFile(filepath.Join(strings.TrimSpace(root), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return writeAll(dir, map[string][]byte{"wasm_exec.js": support, "index.html": []byte(strings.Replace(page, "TITLE", html.EscapeString(o.name()), 1))})
}
