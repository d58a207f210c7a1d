// Package panel is what the sandbox draws around and over a game. It works through the operations of "sandbox ctl".
package panel

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt-engine/molt/cmd/sandbox/internal/widget"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// Panels is all of them. Only Show and Progress may be called from outside the window's goroutine.
type Panels struct {
	widget.UI
	client
	dir string // the game's

	status                               wire.Status
	game                                 scene.Rect // the part of the window that it has
	help, inspecting, timings, outlining bool
	inspector                            inspector
	scrubbed                             float64 // the share of the timeline that was last asked for

	shared   sync.Mutex // guards what follows
	messages messages
	later    []func() // results of commands, for the window's goroutine
}

// New returns the panels for the game in a folder, all closed.
func New(dir string) *Panels {
	p := &Panels{dir: dir, status: wire.Status{Pace: wire.Pace{Speed: 1}}}
	p.polls, p.failed = map[string]*poll{}, func(text string) { p.Show(wire.Event{Event: wire.EventWarning, Message: text}) }
	return p
}

// Connect gives the panels what carries out operations. It must precede Update.
func (p *Panels) Connect(do func(context.Context, wire.Request) wire.Answer) { p.do = do }

type shortcut struct {
	key     ebiten.Key
	shift   bool
	purpose string
	act     func(*Panels)
}

var shortcuts = []shortcut{
	{ebiten.KeyF1, false, "This list", func(p *Panels) { p.help = !p.help }},
	{ebiten.KeyF2, false, "Inspector: click to pick, drag to move", func(p *Panels) { p.inspecting = !p.inspecting }},
	{ebiten.KeyF3, false, "Time per system, and the last reload", func(p *Panels) { p.timings = !p.timings }},
	{ebiten.KeyF4, false, "Collider outlines", func(p *Panels) { p.outlining = !p.outlining }},
	{ebiten.KeyF5, false, "Restart the scene", func(p *Panels) { p.order("restart") }},
	{ebiten.KeyF5, true, "Force a full reload", func(p *Panels) { p.order("reload") }},
	{ebiten.KeyF6, false, "Pause and rewind, or go on", (*Panels).togglePause},
	{ebiten.KeyF7, false, "Step one tick", func(p *Panels) { p.order("step") }},
	{ebiten.KeyF8, false, "Slower", func(p *Panels) { p.changeSpeed(0.5) }},
	{ebiten.KeyF8, true, "Faster", func(p *Panels) { p.changeSpeed(2) }},
	{ebiten.KeyF9, false, "Loop: mark the start, mark the end, leave it", (*Panels).advanceLoop},
}

// Reserves reports whether a key is the sandbox's, and not the game's.
func Reserves(key ebiten.Key) bool {
	return slices.ContainsFunc(shortcuts, func(s shortcut) bool { return s.key == key })
}

// Update runs the panels for a tick, in a window of a size. It returns the size that is left to the game, and whether that may have the mouse.
func (p *Panels) Update(size image.Point) (game image.Point, hasMouse bool) {
	p.Begin(size)
	defer p.End()
	p.shared.Lock()
	later := p.later
	p.later = nil
	p.shared.Unlock()
	for _, f := range later {
		f()
	}
	if a, _ := p.watch(wire.Request{Op: "status"}, 200*time.Millisecond); a.Status != nil {
		p.status = *a.Status
	}
	for _, s := range shortcuts {
		if inpututil.IsKeyJustPressed(s.key) && s.shift == ebiten.IsKeyPressed(ebiten.KeyShift) {
			s.act(p)
		}
	}
	if p.game = p.Clip; p.inspecting {
		p.showInspector(widget.Right(&p.game, min(330, p.Size.X*0.7)))
	}
	free := p.game
	if p.Clip = p.game; p.outlining {
		p.showOutlines()
	}
	if p.status.Paused || p.status.Speed != 1 || p.status.Loop != "" {
		p.showTimeline(widget.Bottom(&free, 36))
	}
	if p.inspecting && !p.Covered {
		p.pickAndDrag()
	}
	if p.inspecting {
		p.markChosen()
	}
	if p.timings {
		p.showTimings(free.Grow(-margin))
	}
	if p.showMessages(free.Grow(-margin)); p.help {
		p.showHelp(free)
	}
	return image.Pt(max(1, int(float64(size.X)*p.game.W/p.Size.X)), size.Y), !p.Covered && !p.inspecting
}

const margin = 10

// then sends a command, and has its answer used on the window's goroutine.
func (p *Panels) then(use func(wire.Answer), op string, args ...string) {
	p.send(command{Request: wire.Request{Op: op, Args: args}, done: func(a wire.Answer) {
		p.shared.Lock()
		defer p.shared.Unlock()
		p.later = append(p.later, func() { use(a) })
	}})
}

// toWindow returns the matrix from the game's screen to the window, in which that is fitted and centred.
func (p *Panels) toWindow() scene.Matrix {
	screen := p.status.Screen
	scale := min(p.game.W/max(screen.X, 1), p.game.H/max(screen.Y, 1))
	corner := p.game.Centre().Sub(screen.Scale(scale / 2))
	return scene.Matrix{A: scale, D: scale, X: corner.X, Y: corner.Y}
}

func (p *Panels) showOutlines() {
	a, _ := p.watch(wire.Request{Op: "outlines"}, 0)
	m := p.toWindow()
	for _, points := range a.Outlines {
		for i, point := range points {
			p.Line(m.Point(point), m.Point(points[(i+1)%len(points)]), widget.Success)
		}
	}
}

func (p *Panels) showHelp(free scene.Rect) {
	box := scene.Around(free.Centre(), scene.Vec{X: 400, Y: float64(len(shortcuts)+2)*(widget.Row+2) + 8})
	p.Fill(box, widget.Veil)
	box = widget.Inset(box, 18, 12)
	p.Text(widget.Top(&box, widget.Row+8), "Keys of the sandbox", widget.Bold, widget.Ink)
	for _, s := range shortcuts {
		row, name := widget.Top(&box, widget.Row+2), s.key.String()
		if s.shift {
			name = "Shift " + name
		}
		p.Text(widget.Left(&row, 84), name, widget.Mono, widget.Accent)
		p.Text(row, s.purpose, widget.Regular, widget.Ink)
	}
}
