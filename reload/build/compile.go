package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"hash/maphash"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/patch/object"
)

// manifestName ends the name of a generated file. It sorts last, so the file's init function runs last.
const manifestName = "zz_molt_manifest.go"

// archive is one compiled package.
type archive struct {
	pkg     string
	path    string
	exports uint64 // a hash of all that importers are compiled against, which includes what it was compiled against
}

var errImportFailed = errors.New("an imported package did not compile")

// compileAll compiles each package whose source or imports have changed, as soon as those are ready.
func (b *Builder) compileAll(ctx context.Context, s *Source, manifests map[string][]byte, v *Version) error {
	var mu sync.Mutex
	made, cores := map[uint64]*archive{}, make(chan struct{}, runtime.GOMAXPROCS(0))
	results := map[string]func() (*archive, error){}
	for _, p := range s.packages {
		results[p.Path] = sync.OnceValues(func() (*archive, error) {
			var config strings.Builder
			var imported uint64
			for _, path := range append(p.imports, source.ManifestPath) {
				file := b.graph.exports[path]
				if result := results[path]; result != nil {
					a, err := result()
					if err != nil {
						return nil, errImportFailed
					}
					file = a.path
					add(&imported, a.exports)
				} else {
					add(&imported, file) // which the go command names by its content
				}
				if file != "" {
					fmt.Fprintf(&config, "packagefile %s=%s\n", path, file)
				}
			}
			key := p.sum.content
			add(&key, imported)
			add(&key, p.Module.GoVersion+string(manifests[p.Path]))
			if a := b.archives[key]; a != nil {
				return a, nil
			}
			cores <- struct{}{}
			defer func() { <-cores }()
			a, err := b.compile(ctx, p, fmt.Sprintf("%016x", key), config.String(), manifests[p.Path])
			if err == nil {
				add(&a.exports, imported)
				mu.Lock()
				made[key] = a
				mu.Unlock()
			}
			return a, err
		})
	}
	for _, result := range results {
		go result()
	}
	var failure error
	v.archives = map[string]*archive{}
	for _, p := range s.packages {
		a, err := results[p.Path]()
		if v.archives[p.Path] = a; failure == nil {
			failure = err
		}
	}
	// The compiler read the files themselves, so its work counts only if they have stayed as they were.
	now := b.Scan()
	for key, a := range made {
		if now.Content == s.Content && now.Stamp == s.Stamp {
			b.archives[key] = a
		} else {
			os.Remove(a.path)
		}
	}
	if now.Content != s.Content || now.Stamp != s.Stamp {
		return ErrStale
	}
	return failure
}

func (b *Builder) compile(ctx context.Context, p *scanned, name, imports string, manifest []byte) (*archive, error) {
	a := &archive{pkg: p.Path, path: filepath.Join(b.Work, name+".a")}
	embeds, _ := json.Marshal(p.embeds)
	var inputs []string
	for _, input := range []struct {
		name string
		data []byte
	}{{name + ".imports", []byte(imports)}, {name + ".embeds", embeds}, {name + manifestName, manifest}} {
		path, err := b.writeWork(input.name, input.data)
		if err != nil {
			return nil, err
		}
		defer os.Remove(path)
		inputs = append(inputs, path)
	}
	args := []string{"-o", a.path, "-p", p.Path, "-lang=" + version.Lang("go"+cmp.Or(p.Module.GoVersion, "1.16")), "-importcfg", inputs[0],
		"-trimpath", inputs[2] + "=>" + manifestName, "-complete", "-pack", "-nolocalimports", "-dwarf=false", fmt.Sprint("-c=", runtime.GOMAXPROCS(0))}
	if p.embeds.Patterns != nil {
		args = append(args, "-embedcfg", inputs[1])
	}
	if positionIndependent {
		args = append(args, "-shared")
	}
	for _, f := range p.Files {
		args = append(args, f.Path)
	}
	if err := b.tool(ctx, "compile", append(args, inputs[2])...); err != nil {
		os.Remove(a.path)
		return nil, err
	}
	data, err := os.ReadFile(a.path)
	a.exports = maphash.Bytes(seed, object.Member(data, "__.PKGDEF"))
	return a, err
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
	if positionIndependent {
		args = append(args, "-buildmode=pie")
	}
	return b.tool(ctx, "link", append(args, v.archives["main"].path)...)
}
