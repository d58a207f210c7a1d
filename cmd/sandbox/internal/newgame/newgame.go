// Package newgame writes a first game.
package newgame

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/molt-engine/molt/reload/build/source"
)

// The template is a package of this module, so it is vetted and tested with the rest.
//
//go:embed template
var template embed.FS

// Write makes a module in dir that requires the given version of molt or, if this program was built from a checkout, that.
func Write(ctx context.Context, dir, version string) (err error) {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; give a new folder", dir)
	} else if err != nil && !os.IsNotExist(err) {
		return err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("a game needs Go, from https://go.dev/dl: %w", err)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	files, err := moduleFiles(moduleName(filepath.Base(absolute)), version)
	if err != nil {
		return err
	}
	game, _ := fs.Sub(template, "template")
	if err := os.CopyFS(dir, game); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	tidy := exec.CommandContext(ctx, "go", "mod", "tidy")
	tidy.Dir, tidy.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := tidy.CombinedOutput(); err != nil {
		return fmt.Errorf("the game is written, but \"go mod tidy\" failed; run it again in %s:\n%s", dir, out)
	}
	return nil
}

// moduleName keeps clear of the names of the standard library's packages.
func moduleName(folder string) string {
	name := "game/" + strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(folder), "-"), "-")
	if module.CheckImportPath(name) != nil || strings.HasSuffix(name, "/internal") || strings.HasSuffix(name, "/vendor") {
		return "game"
	}
	return name
}

func moduleFiles(name, version string) (files map[string][]byte, err error) {
	mod, files := &modfile.File{Syntax: new(modfile.FileSyntax)}, map[string][]byte{}
	_, here, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(here), "..", "..", "..", "..")
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	// These edits fail only for a malformed Go version.
	_, _ = mod.AddModuleStmt(name), mod.AddGoStmt("1.26")
	if inCache := strings.Contains(filepath.Base(root), "@"); err == nil && !inCache && filepath.IsAbs(root) {
		files["go.sum"], version = sums, "v0.0.0"
		_ = mod.AddReplace(source.MoltPath, "", root, "")
	} else if !semver.IsValid(version) || semver.Build(version) != "" {
		return nil, fmt.Errorf("this sandbox is not a released version, and the checkout that it was built from is not at %s; build it again there, without -trimpath", root)
	}
	_, _ = mod.AddRequire(source.MoltPath, version), mod.AddTool(source.MoltPath+"/cmd/sandbox")
	files["go.mod"], err = mod.Format()
	return files, err
}
