package panel

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/molt-engine/molt/cmd/sandbox/internal/widget"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

const fieldRow = widget.Row + 2

func (p *Panels) showFields(area scene.Rect) {
	in := &p.inspector
	if p.Clip = area; in.folded == nil {
		in.folded = map[string]bool{}
	}
	if in.chosen == "" {
		p.Text(widget.Inset(widget.Top(&area, 40), margin, 0), "Click an object, here or in the game.", widget.Regular, widget.Faint)
		return
	}
	a, asked := p.watch(wire.Request{Op: "get", Args: []string{in.chosen}}, 50*time.Millisecond)
	if len(asked.Args) == 0 || asked.Args[0] != in.chosen {
		return
	}
	if in.object = a.Object; a.Error != "" {
		p.Text(widget.Inset(widget.Top(&area, 40), margin, 0), a.Error, widget.Regular, widget.Faint)
	}
	rows := in.rows(a.Fields)
	p.Scroll("fields", &area, &in.fieldScroll, float64(len(rows))*fieldRow+4)
	for i, r := range rows {
		if place := (scene.Rect{X: area.X, Y: area.Y + 2 + float64(i)*fieldRow - in.fieldScroll, W: area.W, H: fieldRow}); place.Overlaps(area) {
			p.showField(place, r)
		}
	}
}

// row is a line of the list of fields.
type row struct {
	scenefile.Field
	parts []scenefile.Field // of a short vector, which share the line
}

func (in *inspector) rows(fields []scenefile.Field) (rows []row) {
	for i := 0; i < len(fields); i++ {
		f, end := fields[i], i+1
		for end < len(fields) && fields[end].Depth > f.Depth {
			end++
		}
		parts := fields[i+1 : end]
		isVector := f.Depth > 0 && len(parts) == 2 && parts[0].Label == "x" && parts[1].Label == "y" && parts[0].Form != "group" && parts[0].Range == nil
		if rows = append(rows, row{Field: f}); isVector {
			rows[len(rows)-1].parts = parts
		}
		if isVector || in.folded[f.Path] {
			i = end - 1
		}
		for _, channel := range []string{"red", "green", "blue", "alpha"} {
			if f.Form == "color" && in.folded[f.Path] {
				rows = append(rows, row{Field: scenefile.Field{Path: f.Path, Label: channel, Depth: f.Depth + 1, Form: "channel", Value: f.Value}})
			}
		}
	}
	return rows
}

func (p *Panels) showField(place scene.Rect, r row) {
	in, font, ink := &p.inspector, widget.Regular, widget.Faint
	if r.Depth == 0 && r.Form == "group" {
		p.Fill(widget.Inset(place, 0, 1), widget.Raised)
		font, ink = widget.Bold, widget.Ink
	}
	value := widget.Inset(widget.Right(&place, place.W*0.58), 4, 1)
	widget.Left(&place, 4+10*float64(r.Depth))
	isGroup := r.Form == "group" && r.parts == nil
	if arrow := widget.Left(&place, 16); isGroup {
		place = place.Union(value)
		if p.Text(arrow, arrows[!in.folded[r.Path]], widget.Regular, widget.Faint); p.Clicked("fold "+r.Path, arrow.Union(place)) {
			in.folded[r.Path] = !in.folded[r.Path]
		}
	}
	if p.Text(place, r.Label, font, ink); r.parts == nil {
		p.showValue(value, r.Field)
	}
	for i, part := range r.parts {
		p.showValue(scene.Rect{X: value.X + float64(i)*(value.W/2+1), Y: value.Y, W: value.W/2 - 1, H: value.H}, part)
	}
}

func (p *Panels) showValue(place scene.Rect, f scenefile.Field) {
	id, value, changed := p.inspector.chosen+" "+f.Path, "", false
	switch {
	case f.Form == "group" || f.Form == "fixed":
		p.Text(widget.Inset(place, 6, 0), f.Value, widget.Regular, widget.Faint)
	case strings.Contains(f.Value, "\n"):
		p.Text(widget.Inset(place, 6, 0), fmt.Sprintf("%d lines", len(strings.Split(strings.TrimSuffix(f.Value, "\n"), "\n"))), widget.Regular, widget.Faint)
	case f.Form == "bool":
		value, changed = fmt.Sprint(f.Value != "true"), p.Check(id, place, f.Value == "true")
	case f.Form == "enum":
		value, changed = p.Choice(id, place, f.Value, f.Options)
	case f.Form == "channel":
		value, changed = p.showChannel(id, place, f)
	case f.Form == "number" || f.Form == "integer":
		if f.Range != nil {
			value, changed = p.showSlider(id, widget.Left(&place, place.W*0.62), f)
			widget.Left(&place, 2)
		}
		if typed, entered := p.Number(id, place, f.Value, f.Form == "integer"); entered {
			value, changed = typed, true
		}
	case f.Form == "color":
		swatch, c := widget.Left(&place, 2*place.H), channels(f.Value)
		p.Fill(swatch, widget.Field)
		if p.Fill(swatch.Grow(-2), color.NRGBA{c[0], c[1], c[2], c[3]}); p.Clicked(id+" swatch", swatch) {
			p.inspector.folded[f.Path] = !p.inspector.folded[f.Path]
		}
		fallthrough
	default:
		value, changed = p.Input(id, place, f.Value, "")
	}
	if changed && value != f.Value {
		p.send(command{key: id, Request: wire.Request{Op: "set", Args: []string{p.inspector.chosen, f.Path, value}}})
	}
}

func (p *Panels) showSlider(id string, place scene.Rect, f scenefile.Field) (value string, held bool) {
	n, _ := strconv.ParseFloat(f.Value, 64)
	span := f.Range[1] - f.Range[0]
	share, held := p.Slider(id+" slider", place, (n-f.Range[0])/span)
	places := max(0, 2-int(math.Floor(math.Log10(span))))
	if f.Form == "integer" {
		places = 0
	}
	return strconv.FormatFloat(f.Range[0]+share*span, 'f', places, 64), held
}

func channels(text string) []byte {
	c, _ := hex.DecodeString(strings.TrimPrefix(text, "#"))
	return append(c, 255, 255, 255, 255)[:4]
}

func (p *Panels) showChannel(id string, place scene.Rect, f scenefile.Field) (value string, held bool) {
	c, i := channels(f.Value), strings.IndexByte("rgba", f.Label[0])
	if f.Value == "#00000000" && i < 3 { // which mostly means that none has been chosen
		c = channels("")
	}
	share, held := p.Slider(id+f.Label, place, float64(c[i])/255)
	c[i] = byte(math.Round(255 * share))
	return "#" + hex.EncodeToString(c), held
}
