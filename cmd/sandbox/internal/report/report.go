// Package report puts the sandbox's events into words.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/molt-engine/molt/reload/wire"
)

// Printer writes events. Any goroutine may call its methods.
type Printer struct {
	Out   io.Writer
	Level int // as of the flag -log
	JSON  bool
	Keys  bool // whether there is a window to press them in

	mu       sync.Mutex
	progress time.Time
	midLine  bool
}

// Write passes on what the game writes to the same place.
func (p *Printer) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(text) > 0 {
		p.midLine = text[len(text)-1] != '\n'
	}
	return p.Out.Write(text)
}

func (p *Printer) startLine() {
	if p.midLine {
		fmt.Fprintln(p.Out)
	}
	p.midLine = false
}

// Print writes one event, if the level asks for it.
func (p *Printer) Print(e wire.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.JSON {
		if p.Level < 2 {
			e.Details, e.Phases, e.State = nil, nil, nil
		}
		p.startLine()
		encoder := json.NewEncoder(p.Out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(e) // there is nowhere else to report to
		return
	}
	if p.Level == 0 && !Failure(e) {
		return
	}
	var out strings.Builder
	title, body := Describe(e, p.Keys)
	fmt.Fprintf(&out, "molt: %s\n", title)
	for _, line := range body {
		fmt.Fprintf(&out, "  %s\n", line)
	}
	if p.Level == 2 {
		for _, line := range Details(e) {
			fmt.Fprintf(&out, "  %s\n", line)
		}
	}
	p.startLine()
	io.WriteString(p.Out, out.String())
}

// SetLevel changes Level.
func (p *Printer) SetLevel(level int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Level = level
}

// Progress writes a line at the start of a long build, and then one every few seconds.
func (p *Printer) Progress(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.Level > 0 && !p.JSON && time.Since(p.progress) > 3*time.Second {
		p.progress = time.Now()
		p.startLine()
		fmt.Fprintln(p.Out, "molt:", Compiling(done, total))
	}
}

// Compiling describes the progress of a long build.
func Compiling(done, total int) string {
	return fmt.Sprintf("compiling the game's dependencies, once: %d of at most %d packages", done, max(done, total))
}

// Failure reports whether an event leaves the game behind its source.
func Failure(e wire.Event) bool {
	return e.Event == wire.EventBuildFailed || e.Event == wire.EventCrashed || e.Faults.Fatal()
}

// Describe returns an event as a title and further lines.
func Describe(e wire.Event, keys bool) (title string, body []string) {
	switch e.Event {
	case wire.EventWarning:
		if e.Faults.Fatal() {
			return "a file has errors; its last good version, or a placeholder, stays", strings.Split(e.Message, "\n")
		} else if len(e.Faults) > 1 {
			return "warning: scene files have faults", strings.Split(e.Message, "\n")
		}
		return "warning: " + e.Message, nil
	case wire.EventBuildFailed:
		return "build failed", strings.Split(e.Message, "\n")
	case wire.EventCrashed:
		title = "the game has stopped; the next save starts it again"
		if e.Faults != nil {
			return "the scene cannot be opened; the next save tries again", strings.Split(e.Message, "\n")
		} else if e.RolledBack {
			title = "the new code failed; the last good code plays on"
		} else if e.Tick > 0 {
			title = fmt.Sprintf("the game has stopped; the next save resumes it from tick %d", e.Tick)
		}
		if keys {
			title += ". F5 restarts the scene with the new code"
		}
		return title, strings.Split(strings.TrimSpace(e.Message+"\n\n"+e.Stack), "\n")
	}
	if title = e.Message; e.Ms > 0 {
		title += fmt.Sprintf(" in %.0f ms", e.Ms)
	}
	if e.Reason != "" {
		title += " (" + e.Reason + ")"
	}
	return title, nil
}

// Details returns the lines that -log 2 adds.
func Details(e wire.Event) (lines []string) {
	var phases []string
	for _, p := range e.Phases {
		phases = append(phases, fmt.Sprintf("%s %.1f", p.Name, p.Ms))
	}
	if len(phases) > 0 {
		lines = append(lines, fmt.Sprintf("ms: %s; process %d", strings.Join(phases, ", "), e.Pid))
	}
	if lines = append(lines, e.Details...); len(e.State) == 0 {
		return lines
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "state\trows\tbytes\tgrowth\tms\tmoved")
	for _, m := range e.State {
		const slow = 1 // ms
		if m.Field != "" && m.Ms >= slow {
			m.How += ", slow because of " + m.Field
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%+d\t%.2f\t%s\n", m.Name, m.Rows, m.Bytes, m.Growth, m.Ms, m.How)
	}
	table.Flush()
	return append(lines, strings.Split(strings.TrimSpace(out.String()), "\n")...)
}
