package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/molt-engine/molt/reload/wire"
)

func (h *Host) editsSoFar() []wire.Edit {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.edits)
}

// noteEdits keeps the last value of each field that has been set, until that is saved.
func (h *Host) noteEdits(edits []wire.Edit, saved bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range edits {
		h.edits = slices.DeleteFunc(h.edits, func(old wire.Edit) bool {
			return old == e || !saved && old.Object == e.Object && strings.EqualFold(old.Path, e.Path)
		})
		if !saved {
			h.edits = append(h.edits, e)
		}
	}
}

// rewrite writes files, unless any of them is no longer what its new text was made from.
func (h *Host) rewrite(rewrites []wire.Rewrite) (wrote []string, err error) {
	for _, r := range rewrites {
		if now, err := os.ReadFile(filepath.Join(h.builder.Dir, r.Path)); err != nil || string(now) != r.Old {
			return nil, fmt.Errorf("%s is not what the game last read, so nothing was written; mend or save it, and try again", r.Path)
		}
	}
	for _, r := range rewrites {
		if err := WriteFile(filepath.Join(h.builder.Dir, r.Path), r.New); err != nil {
			return wrote, err
		}
		wrote = append(wrote, r.Path)
	}
	return wrote, nil
}

// WriteFile writes in one step, and through a link.
func WriteFile(path, text string) error {
	target, err := filepath.EvalSymlinks(path)
	if os.IsNotExist(err) {
		return os.WriteFile(path, []byte(text), 0o666)
	} else if err != nil {
		return err
	}
	return atomic.WriteFile(target, strings.NewReader(text))
}

// forgetPlay is for a game that starts afresh.
func (h *Host) forgetPlay() {
	h.history.reset()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.edits, h.pace.Paused = nil, false
}
