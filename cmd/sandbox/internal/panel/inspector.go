package panel

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/cmd/sandbox/internal/widget"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

type inspector struct {
	search string
	open   []string // the objects whose children are listed
	chosen string
	seek   string       // to be scrolled to
	object *wire.Object // the chosen one, as last described
	grip   *scene.Vec   // where that was when a drag began

	treeScroll, fieldScroll float64
	folded                  map[string]bool // groups of fields, and colours whose sliders show, by path
}

func (p *Panels) choose(id string) {
	if in := &p.inspector; in.chosen != id {
		in.chosen, in.object, in.fieldScroll = id, nil, 0
	}
}

func (p *Panels) showInspector(dock scene.Rect) {
	in := &p.inspector
	p.Cover(dock, widget.Panel)
	p.Fill(widget.Left(&dock, 1), widget.Hover)
	top := widget.Inset(widget.Top(&dock, 34), 6, 6)
	for _, label := range []string{"Variables", "Resources"} {
		if id := "@" + strings.ToLower(label); p.Button(widget.Inset(widget.Right(&top, 76), 2, 0), label, in.chosen == id) {
			p.choose(id)
		}
	}
	if typed, typing := p.Typed("search"); typing {
		in.search = typed
	}
	p.Input("search", widget.Inset(top, 2, 0), in.search, "Search")
	p.showSave(&dock)
	tree := widget.Top(&dock, widget.Row*float64(int(dock.H*0.36/widget.Row)))
	p.Fill(widget.Top(&dock, 1), widget.Hover)
	p.showTree(tree)
	p.showFields(dock)
}

func (p *Panels) showTree(area scene.Rect) {
	const page = 32 // rows are asked for in pages, so that scrolling a little asks nothing
	in := &p.inspector
	from := max(0, int(in.treeScroll/widget.Row)/page-1) * page
	a, asked := p.watch(wire.Request{Op: "objects", Args: []string{in.search}, From: from, Count: int(area.H/widget.Row) + 3*page, Folded: true, Open: slices.Clone(in.open), Seek: in.seek}, 250*time.Millisecond)
	if in.seek != "" && asked.Seek == in.seek {
		if in.seek = ""; a.Row != nil {
			in.treeScroll = float64(*a.Row)*widget.Row - area.H/2
		}
	}
	p.Clip = area
	p.Scroll("tree", &area, &in.treeScroll, float64(a.Total)*widget.Row)
	for i, o := range a.Objects {
		row := scene.Rect{X: area.X, Y: area.Y + float64(asked.From+i)*widget.Row - in.treeScroll, W: area.W, H: widget.Row}
		if !row.Overlaps(area) {
			continue
		} else if o.ID == in.chosen {
			p.Fill(row, widget.Chosen)
		} else if p.Over(row) {
			p.Fill(row, widget.Raised)
		}
		whole := row
		widget.Left(&row, 4+12*float64(min(o.Depth, 12)))
		if arrow, isOpen := widget.Left(&row, 16), slices.Contains(in.open, o.ID); o.Parent && in.search == "" {
			if p.Text(arrow, arrows[isOpen], widget.Regular, widget.Faint); p.Clicked("open "+o.ID, arrow) {
				if in.open = slices.DeleteFunc(in.open, func(id string) bool { return id == o.ID }); !isOpen {
					in.open = append(in.open, o.ID)
				}
			}
		}
		if p.Clicked("choose "+o.ID, whole) {
			p.choose(o.ID)
		}
		ink := widget.Ink
		if o.Inactive {
			ink = widget.Faint
		}
		widget.Left(&row, p.Text(row, cmp.Or(o.Name, o.ID), widget.Regular, ink)+8)
		p.Text(row, strings.Join(slices.DeleteFunc(slices.Clone(o.Components), func(c string) bool { return c == "Transform" }), ", "), widget.Regular, widget.Faint)
	}
}

var arrows = map[bool]string{false: "►", true: "▼"}

// showSave offers each file of the chosen object, or else every edit's own.
func (p *Panels) showSave(dock *scene.Rect) {
	if p.status.Unsaved == 0 {
		return
	}
	var files []string
	if o := p.inspector.object; o != nil {
		files = o.Files
	}
	for _, file := range slices.Backward(files) {
		if p.Button(widget.Inset(widget.Bottom(dock, 28), 8, 3), "Save to "+path.Base(file), file == files[0]) {
			p.then(p.tellOfFiles, "save", file)
		}
	}
	if files == nil && p.Button(widget.Inset(widget.Bottom(dock, 28), 8, 3), "Save the edited values", true) {
		p.then(p.tellOfFiles, "save")
	}
}

// pickAndDrag is what the mouse does in the game's part of the window.
func (p *Panels) pickAndDrag() {
	in := &p.inspector
	toScreen, _ := p.toWindow().Inverse()
	at := toScreen.Point(p.Pointer)
	pressed, held := p.Hold("game", p.game)
	if pressed {
		in.grip = nil
		p.then(func(a wire.Answer) {
			if a.Object != nil {
				p.choose(a.Object.ID)
				in.seek = a.Object.ID
				in.object, in.open = a.Object, slices.Compact(slices.Sorted(slices.Values(append(in.open, a.Object.Ancestors...))))
				if a.Object.OnScreen != nil {
					in.grip = new(a.Object.OnScreen.Sub(at))
				}
			}
		}, "pick", fmt.Sprint(at.X), fmt.Sprint(at.Y))
	}
	if _, dragged := p.Dragged(); held && dragged && in.grip != nil {
		to := at.Add(*in.grip)
		p.send(command{key: "move", Request: wire.Request{Op: "move", Args: []string{in.chosen, fmt.Sprint(to.X), fmt.Sprint(to.Y)}}})
	}
}

func (p *Panels) markChosen() {
	if o := p.inspector.object; o != nil && o.OnScreen != nil {
		at := p.toWindow().Point(*o.OnScreen)
		for _, d := range []scene.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			p.Line(at.Add(d.Scale(4)), at.Add(d.Scale(13)), widget.Accent)
		}
	}
}
