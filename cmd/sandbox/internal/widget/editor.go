package widget

import (
	"math"
	"slices"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt-engine/molt/scene"
)

// editor is the one text that is being typed.
type editor struct {
	id       string
	original string
	letters  []rune
	caret    int
	selected bool // all of it
	shown    bool // in this tick
}

// Typing reports whether a text has the keyboard.
func (u *UI) Typing() bool { return u.editor.id != "" }

// Typed returns what a text that has the keyboard holds so far.
func (u *UI) Typed(id string) (_ string, ok bool) { return string(u.editor.letters), u.editor.id == id }

// Input is a text that a click lets one type over. It returns the new one at Enter, or a click elsewhere; Escape drops it.
func (u *UI) Input(id string, r scene.Rect, value, hint string) (_ string, entered bool) {
	return u.input(id, r, value, value, hint)
}

func (u *UI) input(id string, r scene.Rect, value, shown, hint string) (_ string, entered bool) {
	e := &u.editor
	if e.id != id {
		u.Fill(r, u.fieldColor(r))
		if u.Text(Inset(r, 6, 0), shown, Regular, Ink); shown == "" {
			u.Text(Inset(r, 6, 0), hint, Regular, Faint)
		}
		if u.Clicked(id, r) && !u.dragged {
			*e = editor{id: id, original: value, letters: []rune(value), caret: len([]rune(value)), selected: true, shown: true}
		}
		return value, false
	}
	e.shown = true
	e.readKeys()
	u.showEditor(r)
	if pressed, _ := u.Hold("editor", r); pressed {
		e.selected = false
	}
	escaped := inpututil.IsKeyJustPressed(ebiten.KeyEscape)
	if escaped || repeats(ebiten.KeyEnter) || repeats(ebiten.KeyNumpadEnter) || repeats(ebiten.KeyTab) || u.pressed && !u.Over(r) {
		e.id = ""
		return string(e.letters), !escaped && string(e.letters) != e.original
	}
	return value, false
}

func repeats(k ebiten.Key) bool {
	ticks := inpututil.KeyPressDuration(k)
	return inpututil.IsKeyJustPressed(k) || ticks > 24 && ticks%2 == 0
}

func (e *editor) readKeys() {
	typed, back, forward := ebiten.AppendInputChars(nil), repeats(ebiten.KeyBackspace), repeats(ebiten.KeyDelete)
	switch {
	case e.selected && (len(typed) > 0 || back || forward):
		e.letters, e.caret, e.selected = nil, 0, false
	case back && e.caret > 0:
		e.letters, e.caret = slices.Delete(e.letters, e.caret-1, e.caret), e.caret-1
	case forward && e.caret < len(e.letters):
		e.letters = slices.Delete(e.letters, e.caret, e.caret+1)
	case inpututil.IsKeyJustPressed(ebiten.KeyA) && (ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta)):
		e.selected = true
	}
	e.letters, e.caret = slices.Insert(e.letters, e.caret, typed...), e.caret+len(typed)
	for key, to := range map[ebiten.Key]int{ebiten.KeyLeft: e.caret - 1, ebiten.KeyRight: e.caret + 1, ebiten.KeyHome: 0, ebiten.KeyEnd: len(e.letters)} {
		if repeats(key) {
			e.caret, e.selected = min(max(to, 0), len(e.letters)), false
		}
	}
}

func (u *UI) showEditor(r scene.Rect) {
	e, outer, inner := &u.editor, u.Clip, Inset(r, 6, 2)
	u.Fill(r, Accent)
	u.Fill(r.Grow(-1), Panel)
	if inner.Overlaps(outer) {
		u.Clip = Inset(inner, -1, 0)
	}
	caret := u.Width(string(e.letters[:e.caret]), Regular)
	line := scene.Rect{X: inner.X - max(0, caret-inner.W), Y: inner.Y, W: u.Width(string(e.letters), Regular) + 1, H: inner.H}
	if e.selected {
		u.Fill(line, Chosen)
	}
	u.Text(line, string(e.letters), Regular, Ink)
	u.Fill(scene.Rect{X: line.X + caret, Y: line.Y, W: 1, H: line.H}, Ink)
	u.Clip = outer
}

// Number is an Input that a drag to the side changes too, in steps that suit its size.
func (u *UI) Number(id string, r scene.Rect, value string, whole bool) (_ string, changed bool) {
	n, err := strconv.ParseFloat(value, 64)
	shown := value
	if err == nil && !whole {
		shown = strconv.FormatFloat(n, 'g', 7, 64)
	}
	typed, entered := u.input(id, r, value, shown, "")
	by, dragged := u.Dragged()
	if u.held != id || !dragged || err != nil {
		if u.held == id {
			u.dragBase = n
		}
		return typed, entered
	}
	places := 2 - int(math.Floor(math.Log10(max(math.Abs(u.dragBase), 1))))
	step := math.Pow10(-places)
	if whole {
		places, step = 0, max(step, 0.25)
	}
	typed = strconv.FormatFloat(u.dragBase+by.X*step, 'f', max(places, 0), 64)
	return typed, typed != value
}
