package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"hash/maphash"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/patch/object"
)

// archive is one compiled package.
type archive struct {
	pkg     string
	path    string
	exports uint64   // a hash of all that importers are compiled against, which includes what it was compiled against
	partial bool     // it is of an excerpt
	rest    *archive // has the functions that an outline only declares
}

var errImportFailed = errors.New("an imported package did not compile")

// unit is the input of one call of the compiler.
type unit struct {
	*scanned
	imports string // the -importcfg
	files   [][]byte
	outline bool
}

// compileAll compiles each package whose source or imports have changed, as soon as those are ready.
// Given an excerpt, it compiles only that of them, and only the packages that have some.
func (b *Builder) compileAll(ctx context.Context, v *Version, excerpt *source.Excerpt) (map[string]*archive, error) {
	var mu sync.Mutex
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	results := map[string]func() (*archive, error){}
	for _, p := range v.source.packages {
		results[p.Path] = sync.OnceValues(func() (*archive, error) {
			u, key, imported, whole := unit{scanned: p, outline: excerpt.IsOutline()}, p.sum.content, uint64(0), true
			for _, path := range append(slices.Clip(p.imports), source.ManifestPath) {
				file := v.graph.exports[path]
				if result := results[path]; result == nil {
					add(&imported, file) // which the go command names by its content
				} else if a, err := result(); err != nil {
					return nil, errImportFailed
				} else if whole = whole && a != nil && !a.partial; a != nil {
					file = a.path
					add(&imported, a.exports)
				}
				if file != "" {
					u.imports += fmt.Sprintf("packagefile %s=%s\n", path, file)
				}
			}
			manifest := v.source.program.Manifest(p.Package)
			add(&key, imported)
			add(&key, p.Module.GoVersion+string(manifest))
			mu.Lock()
			a := b.archives[key]
			mu.Unlock()
			if a != nil && whole {
				return a, nil
			}
			if u.files = excerpt.Files(p.Package); len(u.files) == 0 {
				return nil, nil
			} else if excerpt == nil || u.outline {
				u.files = append(u.files, manifest)
			}
			if excerpt != nil {
				key = rand.Uint64()
			}
			cores <- struct{}{}
			defer func() { <-cores }()
			a, err := b.compile(ctx, u, fmt.Sprintf("%016x", key))
			if err == nil {
				add(&a.exports, imported)
				mu.Lock()
				b.archives[key], a.partial = a, excerpt != nil
				mu.Unlock()
			}
			return a, err
		})
	}
	for _, result := range results {
		go result()
	}
	var failure error
	archives := map[string]*archive{}
	for _, p := range v.source.packages {
		if a, err := results[p.Path](); a != nil {
			archives[p.Path] = a
		} else if failure == nil {
			failure = err
		}
	}
	if failure != nil {
		return nil, cmp.Or(context.Cause(ctx), failure)
	}
	return archives, nil
}

func (b *Builder) compile(ctx context.Context, u unit, name string) (*archive, error) {
	a := &archive{pkg: u.Path, path: filepath.Join(b.Work, name+".a")}
	embeds, _ := json.Marshal(u.embeds)
	var inputs []string
	for i, data := range append([][]byte{[]byte(u.imports), embeds}, u.files...) {
		path, err := b.writeWork(fmt.Sprintf("%s-%04d.go", name, i), data)
		if err != nil {
			return nil, err
		}
		defer os.Remove(path)
		inputs = append(inputs, filepath.Base(path)) // Windows limits the length of a command
	}
	args := []string{"-o", a.path, "-p", u.Path, "-lang=" + version.Lang("go"+cmp.Or(u.Module.GoVersion, "1.16")), "-importcfg", inputs[0],
		fmt.Sprint("-complete=", !u.outline), "-pack", "-nolocalimports", "-dwarf=false", fmt.Sprint("-c=", runtime.GOMAXPROCS(0))}
	if u.embeds.Patterns != nil {
		args = append(args, "-embedcfg", inputs[1])
	}
	if positionIndependent {
		args = append(args, "-shared")
	}
	if err := b.tool(ctx, "compile", append(args, inputs[2:]...)...); err != nil {
		os.Remove(a.path)
		return nil, err
	}
	data, err := os.ReadFile(a.path)
	if err != nil {
		return nil, err
	}
	a.exports = maphash.Bytes(seed, object.Member(data, "__.PKGDEF"))
	return a, nil
}

func (b *Builder) link(ctx context.Context, v *Version, program string) error {
	var config strings.Builder
	for path, file := range v.graph.exports {
		if file != "" {
			fmt.Fprintf(&config, "packagefile %s=%s\n", path, file)
		}
	}
	for path, a := range v.archives {
		fmt.Fprintf(&config, "packagefile %s=%s\n", path, a.path)
	}
	// The runtime drops 16 bytes at each end, which mark the text for tools that search a program for it.
	main, mark := v.graph.main, strings.Repeat(" ", 16)
	info := debug.BuildInfo{Path: main.ImportPath, Main: debug.Module{Path: main.Module.Path, Version: "(devel)"}}
	fmt.Fprintf(&config, "modinfo %q\n", mark+info.String()+mark)
	imports, err := b.writeWork("link.imports", []byte(config.String()))
	if err != nil {
		return err
	}
	args := []string{"-o", program, "-importcfg", imports, "-w", "-X=runtime.godebugDefault=" + main.DefaultGODEBUG}
	if !b.Patch || b.CannotPatch() != "" {
		args = append(args, "-s") // which saves a sixth of the time
	}
	if positionIndependent {
		args = append(args, "-buildmode=pie")
	}
	return b.tool(ctx, "link", append(args, v.archives["main"].path)...)
}
