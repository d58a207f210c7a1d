package window

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/molt-engine/molt/cmd/sandbox/internal/report"
	"github.com/molt-engine/molt/reload/wire"
)

// Overlay is what the sandbox draws over the game: a failure until it is mended, and other reports for a moment.
// Any goroutine may call its methods.
type Overlay struct {
	mu      sync.Mutex
	failure []line
	toasts  []toast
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
	switch {
	case report.Failure(e):
		o.failure, o.toasts = []line{{title, failureColor}, {}}, nil
		for _, text := range body {
			o.failure = append(o.failure, line{text, textColor})
		}
	case e.Event == wire.EventWarning:
		o.toasts = append(o.toasts, toast{line{title, warningColor}, time.Now().Add(8 * time.Second)})
	default:
		o.failure, o.toasts = nil, []toast{{line{title, successColor}, time.Now().Add(2 * time.Second)}}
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

func (o *Overlay) draw(screen *ebiten.Image) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.toasts = slices.DeleteFunc(o.toasts, func(t toast) bool { return time.Now().After(t.until) })
	var toasts []line
	for _, t := range o.toasts {
		toasts = append(toasts, t.line)
	}
	drawPanel(screen, o.failure, 0.7, false)
	drawPanel(screen, toasts, 0.3, true)
}

// drawPanel draws wrapped lines at the top or the bottom, on at most a share of the screen's height.
func drawPanel(screen *ebiten.Image, lines []line, share float64, atBottom bool) {
	if len(lines) == 0 {
		return
	}
	scale := ebiten.Monitor().DeviceScaleFactor()
	face := &text.GoTextFace{Source: font(), Size: 13 * scale}
	margin, pitch, advance := 10*scale, 19*scale, text.Advance("m", face)
	width, height := float64(screen.Bounds().Dx()), float64(screen.Bounds().Dy())
	rows := wrap(lines, max(10, int((width-4*margin)/advance)), max(1, int((height*share-3*margin)/pitch)))
	longest := 0
	for _, row := range rows {
		longest = max(longest, len([]rune(row.text)))
	}
	top, panelHeight := margin, float64(len(rows))*pitch+1.6*margin
	if atBottom {
		top = height - margin - panelHeight
	}
	vector.FillRect(screen, float32(margin), float32(top), float32(float64(longest)*advance+2*margin), float32(panelHeight), panelColor, false)
	vector.FillRect(screen, float32(margin), float32(top), float32(2*scale), float32(panelHeight), rows[0].color, false)
	for i, row := range rows {
		if row.text != "" {
			var options text.DrawOptions
			options.GeoM.Translate(2*margin, top+margin+float64(i)*pitch)
			options.ColorScale.ScaleWithColor(row.color)
			text.Draw(screen, row.text, face, &options)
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
