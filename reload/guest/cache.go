package guest

import (
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/reload/wire"
)

// cache is a folder that outlives the process. A file is mapped, so what a game does not draw is never read.
type cache string

func (c cache) Get(name, version string) []byte {
	file, err := os.Open(filepath.Join(string(c), name, "v"+version))
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := mmap.Map(file, mmap.RDONLY, 0)
	return data
}

// Put gives up silently: the next process then decodes the file again.
func (c cache) Put(name, version string, data []byte) {
	dir := filepath.Join(string(c), name)
	os.RemoveAll(dir)
	if temporary := filepath.Join(dir, "new"); os.MkdirAll(dir, 0o700) == nil && os.WriteFile(temporary, data, 0o600) == nil {
		_ = os.Rename(temporary, filepath.Join(dir, "v"+version))
	}
}

// sound passes what is playing to the sandbox, which finds each clip in the cache by the header that stands for it.
func (g *Guest) sound(voices []mixer.Voice) {
	if g.pace.Paused {
		voices = nil
	}
	for i, v := range voices {
		if name := v.Clip.Name(); !g.clips[name] {
			if _, err := os.Stat(wire.ClipPath(g.setup.Cache, v.Clip)); err != nil {
				cache(g.setup.Cache).Put(name, "", v.Clip)
			}
			g.clips[name] = true
		}
		voices[i].Clip = v.Clip.Header()
	}
	if len(voices) > 0 || !g.silent {
		g.notify(wire.Notice{Kind: wire.Sounding, Voices: voices})
	}
	g.silent = len(voices) == 0
}
