package build

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
)

// A game that needs cgo, assembly or special flags is built by the go command, which is slower.
// An overlay adds the generated files without touching the game's folders.

func (b *Builder) writeOverlay(s *Source, manifests map[string][]byte, v *Version) (err error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for i, p := range s.packages {
		if overlay.Replace[filepath.Join(p.Dir, manifestName)], err = b.writeWork(fmt.Sprint(i, manifestName), manifests[p.Path]); err != nil {
			return err
		}
	}
	data, _ := json.Marshal(overlay)
	v.overlay, err = b.writeWork("overlay.json", data)
	return err
}

func (b *Builder) buildViaGo(ctx context.Context, v *Version, program string) error {
	args := []string{"-o", program, "-overlay", v.overlay, "-trimpath=false", "-buildvcs=false"}
	if b.Debug {
		args = append(args, "-gcflags=all=-N -l")
	} else if b.tools.specialFlag() == "" {
		args = append(args, "-ldflags=-w")
	}
	return b.run(b.goCommand(ctx, "build", append(args, ".")...))
}
