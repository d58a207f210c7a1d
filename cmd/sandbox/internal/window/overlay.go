package window

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/molt-engine/molt/cmd/sandbox/internal/report"
	"github.com/molt-engine/molt/reload/wire"
)

// Overlay is what the sandbox draws over the game: a failure until it is mended, and other reports for a moment.
// Any goroutine may call its methods.
type Overlay struct {
	mu          sync.Mutex
	code, files []line // the failure of each
	toasts      []toast

	size        image.Point // of the screen
	top, bottom panel
}

// panel is some lines, and their picture.
type panel struct {
	lines []line
	image *ebiten.Image // nil without lines
}

type line struct {
	text  string
	color color.Color
}

type toast struct {
	line
	until time.Time
}

var (
	panelColor   = color.RGBA{0x15, 0x17, 0x1e, 0xf2}
	failureColor = color.RGBA{0xff, 0x6b, 0x6b, 0xff}
	warningColor = color.RGBA{0xf2, 0xc9, 0x6d, 0xff}
	successColor = color.RGBA{0x8f, 0xd9, 0xa8, 0xff}
	textColor    = color.RGBA{0xe4, 0xe6, 0xee, 0xff}
)

// Show displays an event.
func (o *Overlay) Show(e wire.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	title, body := report.Describe(e, true)
	lines := func(c color.Color) (all []line) {
		for _, text := range body {
			all = append(all, line{text, c})
		}
		return all
	}
	failure := &o.code
	if e.Event == wire.EventWarning || e.Event == wire.EventScene {
		failure = &o.files
	}
	switch {
	case report.Failure(e):
		*failure, o.toasts = append([]line{{title, failureColor}, {}}, lines(textColor)...), nil
	case e.Event == wire.EventWarning:
		for _, l := range append([]line{{title, warningColor}}, lines(warningColor)...) {
			o.toasts = append(o.toasts, toast{l, time.Now().Add(8 * time.Second)})
		}
	default:
		if e.Event != wire.EventPatched && e.Event != wire.EventScene { // a new process says again what is wrong with its files
			o.files = nil
		}
		*failure, o.toasts = nil, []toast{{line{title, successColor}, time.Now().Add(2 * time.Second)}}
	}
}

// Progress displays how far a long build has come.
func (o *Overlay) Progress(done, total int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.toasts = []toast{{line{report.Compiling(done, total), textColor}, time.Now().Add(time.Hour)}}
}

var font = sync.OnceValue(func() *text.GoTextFaceSource {
	source, _ := text.NewGoTextFaceSource(bytes.NewReader(gomono.TTF)) // which is a valid font
	return source
})

// update readies the panels for a screen, and reports whether they have changed.
func (o *Overlay) update(size image.Point) (changed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.toasts = slices.DeleteFunc(o.toasts, func(t toast) bool { return time.Now().After(t.until) })
	var toasts []line
	for _, t := range o.toasts {
		toasts = append(toasts, t.line)
	}
	failure := slices.Concat(o.code, o.files)
	if changed = size != o.size || !slices.Equal(failure, o.top.lines) || !slices.Equal(toasts, o.bottom.lines); changed {
		o.size = size
		o.top.paint(failure, float64(size.X), 0.7*float64(size.Y))
		o.bottom.paint(toasts, float64(size.X), 0.3*float64(size.Y))
	}
	return changed
}

func margin() float64 { return math.Round(10 * ebiten.Monitor().DeviceScaleFactor()) }

func (o *Overlay) draw(screen ebiten.FinalScreen) {
	for _, p := range []*panel{&o.top, &o.bottom} {
		if p.image == nil {
			continue
		}
		var options ebiten.DrawImageOptions
		if options.GeoM.Translate(margin(), margin()); p == &o.bottom {
			options.GeoM.Translate(0, float64(screen.Bounds().Dy()-p.image.Bounds().Dy())-2*margin())
		}
		screen.DrawImage(p.image, &options)
	}
}

// paint wraps the lines to fit, with their margins, in the given room.
func (p *panel) paint(lines []line, width, height float64) {
	if p.image != nil {
		p.image.Deallocate()
	}
	if *p = (panel{lines: lines}); len(lines) == 0 {
		return
	}
	face := &text.GoTextFace{Source: font(), Size: 1.3 * margin()}
	pitch, advance := 1.9*margin(), text.Advance("m", face)
	rows := wrap(lines, max(10, int((width-4*margin())/advance)), max(1, int((height-3*margin())/pitch)))
	longest := 0
	for _, row := range rows {
		longest = max(longest, len([]rune(row.text)))
	}
	p.image = ebiten.NewImage(int(float64(longest)*advance+2*margin()), int(float64(len(rows))*pitch+1.6*margin()))
	p.image.Fill(panelColor)
	p.image.SubImage(image.Rect(0, 0, int(margin()/5), p.image.Bounds().Dy())).(*ebiten.Image).Fill(rows[0].color)
	for i, row := range rows {
		if row.text != "" {
			var options text.DrawOptions
			options.GeoM.Translate(margin(), margin()+float64(i)*pitch)
			options.ColorScale.ScaleWithColor(row.color)
			text.Draw(p.image, row.text, face, &options)
		}
	}
}

func wrap(lines []line, columns, most int) (rows []line) {
	for i, l := range lines {
		rest := []rune(strings.ReplaceAll(l.text, "\t", "    "))
		for first := true; first || len(rest) > 0; first = false {
			if len(rows) == most {
				return append(rows, line{fmt.Sprintf("and %d more in the terminal", len(lines)-i), textColor})
			}
			end := min(len(rest), columns)
			for cut := end; end < len(rest) && cut > columns/2; cut-- {
				if rest[cut-1] == ' ' {
					end = cut
					break
				}
			}
			rows, rest = append(rows, line{string(rest[:end]), l.color}), rest[end:]
		}
	}
	return rows
}
