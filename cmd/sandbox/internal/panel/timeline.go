package panel

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/molt-engine/molt/cmd/sandbox/internal/report"
	"github.com/molt-engine/molt/cmd/sandbox/internal/widget"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

func (p *Panels) togglePause() {
	if p.status.Paused {
		p.order("resume")
	} else {
		p.order("pause")
	}
}

func (p *Panels) changeSpeed(by float64) {
	p.order("speed", fmt.Sprint(min(max(p.status.Speed*by, 1.0/16), 8)))
}

// loopSteps gives the button's label and operation for each state of a loop.
var loopSteps = map[string][2]string{"": {"Start loop", "start"}, "marking": {"End loop", "end"}, "playing": {"Leave loop", "stop"}}

func (p *Panels) advanceLoop() {
	if p.order("loop", loopSteps[p.status.Loop][1]); p.status.Paused {
		p.order("resume")
	}
}

func (p *Panels) showTimeline(bar scene.Rect) {
	p.Cover(bar, widget.Veil)
	bar, s := widget.Inset(bar, 6, 7), p.status
	next := func(take func(*scene.Rect, float64) scene.Rect, width float64) scene.Rect {
		return widget.Inset(take(&bar, width+4), 2, 0)
	}
	if p.Button(next(widget.Left, 52), map[bool]string{true: "Play", false: "Pause"}[s.Paused], s.Paused) {
		p.togglePause()
	}
	if p.Button(next(widget.Left, 44), "Step", false) {
		p.order("step")
	}
	if speed, chosen := p.Choice("speed", next(widget.Left, 68), fmt.Sprintf("%.3gx", s.Speed), []string{"0.1x", "0.25x", "0.5x", "1x", "2x", "4x"}); chosen {
		p.order("speed", strings.TrimSuffix(speed, "x"))
	}
	if p.Button(next(widget.Right, 80), loopSteps[s.Loop][0], s.Loop != "") {
		p.advanceLoop()
	}
	if s.Loop == "playing" && p.Button(next(widget.Right, 76), "Save loop", false) {
		p.then(p.tellOfFiles, "loop", "save", p.freeLoopFile())
	}
	place, span := fmt.Sprintf("tick %d", s.Tick), s.Past+s.Future
	if s.Future > 0 && s.Paused {
		place = fmt.Sprintf("-%.1f s", s.Future)
	}
	p.Text(widget.Inset(next(widget.Right, 80), 4, 0), place, widget.Regular, widget.Faint)
	if !s.Paused {
		return
	}
	if share, held := p.Slider("timeline", widget.Inset(bar, 4, 3), s.Past/max(span, 1e-9)); held && share != p.scrubbed {
		p.scrubbed = share
		p.send(command{key: "rewind", Request: wire.Request{Op: "rewind", Args: []string{fmt.Sprint((1 - share) * span)}}})
	} else if !held {
		p.scrubbed = -1
	}
}

func (p *Panels) freeLoopFile() string {
	for n := 1; ; n++ {
		path, _ := filepath.Abs(filepath.Join(p.dir, "testdata", fmt.Sprintf("loop%d.stretch", n)))
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

func (p *Panels) showTimings(free scene.Rect) {
	const mostSystems, mostLines = 12, 10
	a, _ := p.watch(wire.Request{Op: "systems"}, 500*time.Millisecond)
	p.shared.Lock()
	reload := report.Details(p.messages.lastReload)
	p.shared.Unlock()
	systems, lines, width := a.Systems[:min(len(a.Systems), mostSystems)], reload[:min(len(reload), mostLines)], 300.0
	for _, line := range lines {
		width = max(width, p.Width(line, widget.Mono))
	}
	box := scene.Rect{X: free.X, Y: free.Y, W: min(width+2*margin, free.W), H: float64(len(systems)+len(lines)+2)*widget.Row + margin}
	p.Fill(box, widget.Veil)
	box = widget.Inset(box, margin, margin/2)
	p.Text(widget.Top(&box, widget.Row), fmt.Sprintf("Systems, in ms a call, for %d objects", p.status.Objects), widget.Bold, widget.Ink)
	for _, s := range systems {
		row := widget.Top(&box, widget.Row)
		p.Fill(scene.Rect{X: row.X + 60, Y: row.Y + 2, W: (row.W - 60) * s.Ms / max(systems[0].Ms, 1), H: row.H - 4}, widget.Chosen)
		p.Text(widget.Left(&row, 64), fmt.Sprintf("%7.3f", s.Ms), widget.Mono, widget.Accent)
		p.Text(row, s.Name, widget.Regular, widget.Ink)
	}
	p.Text(widget.Top(&box, widget.Row), "The last reload", widget.Bold, widget.Ink)
	for _, line := range lines {
		p.Text(widget.Top(&box, widget.Row), line, widget.Mono, widget.Faint)
	}
}
