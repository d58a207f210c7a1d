package host

import (
	"os"
	"sync"
	"time"

	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/reload/wire"
)

// clips keeps the sounds that have played lately.
type clips struct {
	mu     sync.Mutex
	byName map[string]*clip
}

type clip struct {
	mixer.Clip
	used time.Time
}

// play gives the display what a game is playing, with the clips that their headers stand for.
func (h *Host) play(voices []mixer.Voice) {
	c, now := &h.clips, time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, v := range voices {
		name := v.Clip.Name()
		if c.byName[name] == nil {
			for name, old := range c.byName {
				if now.Sub(old.used) > time.Minute {
					delete(c.byName, name)
				}
			}
			data, _ := os.ReadFile(wire.ClipPath(h.workspace.cache(), v.Clip)) // without which it is silent
			c.byName[name] = &clip{Clip: data}
		}
		voices[i].Clip, c.byName[name].used = c.byName[name].Clip, now
	}
	h.display.Play(voices)
}
