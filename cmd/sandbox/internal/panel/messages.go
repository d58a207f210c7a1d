package panel

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/molt-engine/molt/cmd/sandbox/internal/report"
	"github.com/molt-engine/molt/cmd/sandbox/internal/widget"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// messages is a failure until it is mended, and other reports for a moment.
type messages struct {
	code, files []line // the failure of each
	toasts      []line
	lastReload  wire.Event
}

type line struct {
	text  string
	color color.NRGBA
	until time.Time
}

// Show displays an event.
func (p *Panels) Show(e wire.Event) {
	title, body := report.Describe(e, true)
	p.shared.Lock()
	defer p.shared.Unlock()
	m := &p.messages
	failure, aboutFiles := &m.code, e.Event == wire.EventScene || e.Event == wire.EventAsset
	if e.Event == wire.EventWarning || aboutFiles {
		failure = &m.files
	}
	switch {
	case report.Failure(e):
		*failure, m.toasts = append([]line{{text: title, color: widget.Failure}, {}}, p.withSource(body)...), nil
	case e.Event == wire.EventWarning:
		for _, text := range append([]string{title}, body...) {
			m.toasts = append(m.toasts, line{text, widget.Warning, time.Now().Add(8 * time.Second)})
		}
	default:
		if e.Event != wire.EventPatched && !aboutFiles { // a new process says again what is wrong with its files
			m.files = nil
		}
		if e.Event == wire.EventReady && m.lastReload.Event == "" {
			title += ". F1 lists the keys"
		}
		if aboutFiles || !e.Behind {
			*failure = nil
		}
		m.toasts, m.lastReload = []line{{title, widget.Success, time.Now().Add(2 * time.Second)}}, e
	}
}

// Progress displays how far a long build has come.
func (p *Panels) Progress(done, total int) {
	p.toast(line{report.Compiling(done, total), widget.Ink, time.Now().Add(time.Hour)})
}

func (p *Panels) toast(l line) {
	p.shared.Lock()
	defer p.shared.Unlock()
	p.messages.toasts = []line{l}
}

func (p *Panels) tellOfFiles(a wire.Answer) {
	p.toast(line{"wrote " + strings.Join(a.Wrote, ", "), widget.Success, time.Now().Add(4 * time.Second)})
}

var place = regexp.MustCompile(`^\s*(.+?):(\d+)(?::(\d+))?(?:: |$)`)

// withSource puts the line of source under the first few lines that name one.
func (p *Panels) withSource(body []string) (lines []line) {
	const mostQuotes, longest = 3, 200
	quotes := 0
	for _, text := range body {
		lines = append(lines, line{text: text, color: widget.Ink})
		m := place.FindStringSubmatch(text)
		if m == nil || quotes == mostQuotes {
			continue
		}
		if !filepath.IsAbs(m[1]) {
			m[1] = filepath.Join(p.dir, m[1])
		}
		file, _ := os.ReadFile(m[1])
		number, _ := strconv.Atoi(m[2])
		all := strings.SplitN(string(file), "\n", number+1)
		if number < 1 || number > len(all) || len(file) == 0 || len(all[number-1]) > longest {
			continue
		}
		source := strings.TrimRight(all[number-1], "\r")
		shown, gutter := strings.TrimLeft(source, " \t"), fmt.Sprintf("%6d │ ", number)
		quotes, lines = quotes+1, append(lines, line{text: gutter + strings.ReplaceAll(shown, "\t", " "), color: widget.Accent})
		if column, _ := strconv.Atoi(m[3]); column > len(source)-len(shown) && column <= len(source)+1 {
			lines = append(lines, line{text: "       │ " + strings.Repeat(" ", len([]rune(source[len(source)-len(shown):column-1]))) + "^", color: widget.Failure})
		}
	}
	return lines
}

func (p *Panels) showMessages(free scene.Rect) {
	p.shared.Lock()
	defer p.shared.Unlock()
	m := &p.messages
	m.toasts = slices.DeleteFunc(m.toasts, func(l line) bool { return time.Now().After(l.until) })
	p.showLines(slices.Concat(m.code, m.files), &free, 0.7*free.H, widget.Top)
	p.showLines(m.toasts, &free, max(0.3*p.game.H, 40), widget.Bottom)
}

func (p *Panels) showLines(lines []line, free *scene.Rect, height float64, take func(*scene.Rect, float64) scene.Rect) {
	if len(lines) == 0 {
		return
	}
	const pitch = 18
	letter := p.Width("m", widget.Mono)
	rows, longest := wrap(lines, max(10, int((free.W-2*margin)/letter)), max(1, int((height-margin)/pitch))), 0
	for _, row := range rows {
		longest = max(longest, len([]rune(row.text)))
	}
	box := take(free, float64(len(rows))*pitch+margin)
	box.W = float64(longest)*letter + 2*margin + 2
	p.Fill(box, widget.Veil)
	p.Fill(widget.Left(&box, 2), rows[0].color)
	box = widget.Inset(box, margin-1, margin/2)
	for _, row := range rows {
		p.Text(widget.Top(&box, pitch), row.text, widget.Mono, row.color)
	}
}

func wrap(lines []line, columns, most int) (rows []line) {
	for i, l := range lines {
		rest := []rune(strings.ReplaceAll(l.text, "\t", "    "))
		for first := true; first || len(rest) > 0; first = false {
			if len(rows) == most {
				return append(rows, line{text: fmt.Sprintf("and %d more in the terminal", len(lines)-i), color: widget.Faint})
			}
			end := min(len(rest), columns)
			for cut := end; end < len(rest) && cut > columns/2; cut-- {
				if rest[cut-1] == ' ' {
					end = cut
					break
				}
			}
			rows, rest = append(rows, line{text: string(rest[:end]), color: l.color}), rest[end:]
		}
	}
	return rows
}
