package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/reload/wire"
)

// followFiles has the game apply any edits to the scene files and assets that it uses. It reads them while
// it plays on, and only the applying is done in lockstep. If it dies, that shows in the main loop.
func (h *Host) followFiles(ctx context.Context, saved time.Time) {
	game := h.game
	if !game.playing() {
		return
	}
	r := &reload{Host: h, since: saved, lap: saved}
	if read, err := game.ask(ctx, wire.Command{Op: wire.Reread}, false); err != nil || !read.Changed {
		return
	}
	r.phase("read")
	if game.during(ctx, game.view.Hold) != nil {
		return
	}
	done, err := game.ask(ctx, wire.Command{Op: wire.Follow}, true)
	if r.phase("apply and tick"); err == nil {
		err = game.render(ctx)
	}
	if game.view.Show(); err != nil {
		return
	}
	r.phase("frame")
	r.event.Tick, h.faults, h.faultsDue = done.Tick, nil, nil
	if done.Faults.Fatal() {
		h.faults, h.faultsDue = done.Faults, time.After(grace)
	} else {
		r.faults = done.Faults
	}
	if slices.ContainsFunc(done.Edited, scenefile.IsSceneOrPrefab) {
		r.finish(wire.EventScene, "applied "+fault.Few(done.Edited))
	} else if len(done.Edited) > 0 {
		r.finish(wire.EventAsset, "loaded "+fault.Few(done.Edited))
	} else if h.faults == nil {
		r.finish(wire.EventScene, "the game's files are in order")
	}
}

func (h *Host) reportFiles(faults fault.List) {
	h.Report(wire.Event{Event: wire.EventWarning, Message: faults.Error(), Faults: faults})
}

// scenesSaved reports whether a scene file has been saved since the last call. That counts only while
// no game is playing, which would know its own files, so only then does it look.
func (h *Host) scenesSaved() bool {
	if h.game.playing() {
		h.scenes = ""
		return false
	}
	before := h.scenes
	h.scenes = h.sceneStamps()
	return before != "" && h.scenes != before
}

func (h *Host) sceneStamps() string {
	stamps, files := []byte("stamps:"), os.DirFS(h.builder.Dir)
	for _, name := range scenefile.All(files) {
		if info, err := fs.Stat(files, name); err == nil {
			stamps = fmt.Appendln(stamps, name, info.Size(), info.ModTime())
		}
	}
	return string(stamps)
}

// Check builds the game, and has it read all its scene files. The faults are those of the files.
func (h *Host) Check(ctx context.Context) (*wire.Checked, fault.List, error) {
	h.display = headless{}
	version, err := h.builder.Version(h.builder.Prepare(ctx, h.builder.Scan()))
	if err != nil {
		return nil, nil, err
	}
	game, err := (&reload{Host: h, version: version}).start(ctx, false)
	defer game.end()
	var done wire.Notice
	if err == nil {
		done, err = game.ask(ctx, wire.Command{Op: wire.Check}, false)
	}
	if c, crashed := errors.AsType[*crash](err); crashed {
		err = fmt.Errorf("%w\n\n%s", err, c.stack)
	}
	return done.Checked, done.Faults, err
}
