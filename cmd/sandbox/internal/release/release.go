// Package release builds a game for its players.
package release

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/build"
	"github.com/molt-engine/molt/reload/build/source"
)

// Options says what to build.
type Options struct{ Dir, Out, OS, Arch string }

func (o *Options) name() string {
	dir, _ := filepath.Abs(o.Dir)
	return filepath.Base(dir)
}

// Complete turns the system's name into Go's, and fills in what is empty.
func (o *Options) Complete() error {
	given := strings.ToLower(o.OS)
	if o.OS = map[string]string{"windows": "windows", "linux": "linux", "macos": "darwin", "darwin": "darwin", "web": "js", "js": "js"}[given]; o.OS == "" {
		return fmt.Errorf("-os is windows, macos, linux or web, not %q", given)
	}
	o.Arch = cmp.Or(o.Arch, map[string]string{"js": "wasm", runtime.GOOS: runtime.GOARCH}[o.OS], map[string]string{"darwin": "arm64"}[o.OS], "amd64")
	name := fmt.Sprintf("%s-%s-%s", o.name(), given, o.Arch)
	if o.OS == "js" {
		name = "web"
	} else if o.OS == "windows" {
		name += ".exe"
	}
	o.Out = cmp.Or(o.Out, filepath.Join(o.Dir, "dist", name))
	return nil
}

func (o *Options) goCommand(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = o.Dir, append(os.Environ(), "GOOS="+o.OS, "GOARCH="+o.Arch), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("the game cannot be built: %s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(out), nil
}

// The generated file, and what it embeds.
const (
	sourceName = "molt_release.go"
	packName   = "molt_release.zip"
	generated  = `package main

import (
	_ "embed"

	molt_release "github.com/molt-engine/molt"
)

//go:embed ` + packName + `
var molt_releaseFiles string

func init() { molt_release.Packed = molt_releaseFiles }
`
)

// Build writes the game. An overlay adds its assets, so nothing else is written in its folder.
func Build(ctx context.Context, o Options) error {
	var pkg struct {
		Name, Dir                 string
		Deps, EmbedFiles, GoFiles []string
	}
	listed, err := o.goCommand(ctx, "list", "-json", ".")
	if err != nil {
		return err
	} else if json.Unmarshal([]byte(listed), &pkg) != nil || pkg.Name != "main" || !slices.Contains(pkg.Deps, source.MoltPath) {
		return fmt.Errorf("%s is not a main package that uses molt", o.Dir)
	}
	out, _ := filepath.Abs(o.Out)
	if !slices.ContainsFunc(pkg.GoFiles, func(name string) bool {
		text, _ := os.ReadFile(filepath.Join(pkg.Dir, name))
		return bytes.Contains(text, []byte("molt.Assets("))
	}) {
		pkg.EmbedFiles = nil // they are not for molt
	}
	pack, err := packFiles(pkg.Dir, pkg.EmbedFiles)
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "molt-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(pkg.Dir, sourceName): filepath.Join(work, sourceName), filepath.Join(pkg.Dir, packName): filepath.Join(work, packName)}})
	if err := writeAll(work, map[string][]byte{sourceName: []byte(generated), packName: pack, "overlay.json": overlay}); err != nil {
		return err
	}
	program, flags := out, "-ldflags=-s -w"
	if o.OS == "js" {
		program = filepath.Join(out, "game.wasm")
	} else if o.OS == "windows" {
		flags += " -H=windowsgui"
	}
	goflags, err := o.goCommand(ctx, "env", "GOFLAGS")
	if err != nil {
		return err
	}
	tags := "-tags=" + strings.Join(append(build.TagsIn(goflags), "moltrelease"), ",")
	if _, err := o.goCommand(ctx, "build", "-o", program, "-trimpath", "-buildvcs=false", tags, flags, "-overlay", filepath.Join(work, "overlay.json"), "."); err != nil || o.OS != "js" {
		return err
	}
	return o.writePage(ctx, out)
}

func writeAll(dir string, contents map[string][]byte) (err error) {
	for name, data := range contents {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	return err
}
