package build

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/molt-engine/molt/reload/build/source"
)

// A game that needs cgo, assembly or special flags is built by the go command, which is slower.
// An overlay adds the generated files without touching the game's folders.

func (b *Builder) buildViaGo(ctx context.Context, v *Version, program string) (err error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for i, p := range v.source.packages {
		if overlay.Replace[filepath.Join(p.Dir, source.ManifestName)], err = b.writeWork(fmt.Sprint(i, source.ManifestName), v.source.program.Manifest(p.Package)); err != nil {
			return err
		}
	}
	data, _ := json.Marshal(overlay)
	path, err := b.writeWork("overlay.json", data)
	if err != nil {
		return err
	}
	args := []string{"-o", program, "-overlay", path, "-trimpath=false", "-buildvcs=false"}
	if b.Debug {
		args = append(args, "-gcflags=all=-N -l")
	} else if b.tools.specialFlag() == "" {
		args = append(args, "-ldflags=-w")
	}
	return b.run(b.goCommand(ctx, "build", append(args, ".")...))
}
