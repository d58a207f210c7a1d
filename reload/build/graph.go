package build

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/build/source"
)

// graph is what the go command says of the game's packages and their dependencies.
type graph struct {
	main     *listed
	packages map[string]*listed
	faults   fault.List
	viaGo    string // why the go command must build the game itself, if it must

	settings     uint64 // of go.mod and the like, before listing
	prepared     bool
	dependencies uint64            // of the source of those outside the module cache, before compiling them
	exports      map[string]string // the dependencies' archives, by import path
}

// listed is one package, in the go command's terms.
type listed struct {
	ImportPath, Name, Dir, Export, DefaultGODEBUG string
	Imports, CgoFiles, SFiles                     []string
	Standard, DepOnly                             bool
	Module                                        *struct {
		Path, Version, Dir, GoVersion string
		Main                          bool
		Replace                       *struct{ Version string }
	}
	Error *struct{ Pos, Err string }

	game bool // the builder compiles it, and its variables are carried
}

const listedFields = "-json=ImportPath,Name,Dir,Export,DefaultGODEBUG,Imports,CgoFiles,SFiles,Standard,DepOnly,Module,Error"

// local reports whether a package's source can be edited.
func (p *listed) local() bool {
	return p.Dir != "" && p.Module != nil && (p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == "")
}

// isMolt tells molt's own packages, in a checkout, from the games that are kept with it.
func (p *listed) isMolt() bool {
	rest, ok := strings.CutPrefix(p.ImportPath+"/", source.MoltPath+"/")
	return ok && p.DepOnly && p.Module.Path == source.MoltPath && !strings.HasPrefix(rest, "examples/")
}

// testFile matches a position in a test, whose mistakes do not concern the game.
var testFile = regexp.MustCompile(`_test\.go(:\d+)*$`)

// runList calls line, if there is one, with what the command prints besides packages.
func runList(cmd *exec.Cmd, line func(string)) (packages []*listed, faults fault.List) {
	var out bytes.Buffer
	var complaint strings.Builder
	cmd.Stdout = &out
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if line != nil && !strings.Contains(lines.Text(), " ") {
				line(lines.Text())
			} else {
				complaint.WriteString(lines.Text() + "\n")
			}
		}
		err = cmd.Wait()
	}
	for decoder := json.NewDecoder(&out); err == nil && decoder.More(); {
		p := new(listed)
		err = decoder.Decode(p)
		if packages = append(packages, p); p.Error != nil && !testFile.MatchString(p.Error.Pos) {
			faults = append(faults, parseFaults(strings.TrimPrefix(p.Error.Pos+": "+p.Error.Err, ": "), errors.New(p.Error.Err))...)
		}
	}
	if err != nil {
		return nil, parseFaults(complaint.String(), err)
	}
	return packages, faults
}

func (b *Builder) list(ctx context.Context) *graph {
	g := &graph{packages: map[string]*listed{}, settings: b.settings()}
	var packages []*listed
	packages, g.faults = runList(b.goCommand(ctx, "list", "-e", "-deps", listedFields, "."), nil)
	for _, p := range packages {
		if g.packages[p.ImportPath], p.game = p, p.local() && !p.isMolt(); !p.DepOnly {
			g.main = p
		}
	}
	for _, p := range slices.Backward(packages) { // importers first
		for _, path := range p.Imports {
			if imported := g.packages[path]; imported != nil && !p.game {
				imported.game = false // the go command rebuilds it, along with what imports it
			}
		}
		// Ebitengine's use of cgo is optional.
		optional := p.Standard || strings.HasPrefix(p.ImportPath, "github.com/hajimehoshi/ebiten/") || strings.HasPrefix(p.ImportPath, "github.com/ebitengine/")
		if len(p.CgoFiles) > 0 && !optional {
			g.viaGo = p.ImportPath + " uses cgo"
		} else if len(p.SFiles) > 0 && p.game {
			g.viaGo = p.ImportPath + " has assembly"
		}
	}
	if flag := b.tools.specialFlag(); flag != "" {
		g.viaGo = "GOFLAGS has " + flag
	} else if b.Debug {
		g.viaGo = "-debug is set"
	}
	return g
}

// compileDependencies has the go command compile all that is not the game's. Without cgo the linker
// takes half the time, and without debugging data a tenth less again.
func (b *Builder) compileDependencies(ctx context.Context) {
	g := b.graph
	g.prepared, g.dependencies = true, b.dependencySum()
	if len(g.faults) > 0 || g.viaGo != "" {
		return
	}
	needed := map[string]bool{source.ManifestPath: true}
	for _, p := range g.packages {
		for _, path := range p.Imports {
			if p.game && !g.packages[path].game {
				needed[path] = true
			}
		}
	}
	cmd := b.goCommand(ctx, "list", append([]string{"-e", "-deps", "-export", "-v", "-gcflags=all=-dwarf=false", listedFields}, slices.Sorted(maps.Keys(needed))...)...)
	cmd.Env = append(cmd.Env, "CGO_ENABLED=0")
	var packages []*listed
	done, start := 0, time.Now()
	packages, g.faults = runList(cmd, func(string) {
		if done++; b.Progress != nil && time.Since(start) > time.Second {
			b.Progress(done, len(g.packages))
		}
	})
	g.exports = map[string]string{}
	for _, p := range packages {
		g.exports[p.ImportPath] = p.Export
	}
}

// settings hashes the files that decide which versions of modules are used.
func (b *Builder) settings() uint64 {
	var s sum
	module := filepath.Dir(b.tools.GOMOD)
	paths := []string{b.tools.GOMOD, filepath.Join(module, "go.sum"), filepath.Join(module, "vendor", "modules.txt")}
	if b.tools.workspace() {
		paths = append(paths, b.tools.GOWORK)
	}
	for _, path := range paths {
		s.addFile(b.read(path))
	}
	return s.content
}

// dependencySum hashes the source that can be edited but that the builder does not compile.
func (b *Builder) dependencySum() uint64 {
	var s sum
	for _, path := range slices.Sorted(maps.Keys(b.graph.packages)) {
		p := b.graph.packages[path]
		if !p.local() {
			continue
		}
		goFiles, others := b.goFiles(p.Dir)
		if !p.game {
			others = append(others, goFiles...)
		}
		for _, path := range append(others, filepath.Join(p.Module.Dir, "go.mod")) {
			s.addFile(b.read(path))
		}
	}
	return s.content
}
