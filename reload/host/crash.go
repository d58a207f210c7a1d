package host

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// crash is a process's death, or its hang.
type crash struct{ what, stack string }

func (c *crash) Error() string { return c.what }

// failure says what has become of a process that has exited or is hung.
func (p *process) failure() *crash {
	select {
	case <-p.exited:
		return p.death
	default:
		if text := p.hung.Load(); text != nil {
			return readTrace(*text)
		}
		return &crash{what: "the game was stuck"}
	}
}

// readDeath says why a process has exited.
func (p *process) readDeath() *crash {
	if trace := p.stderr.take(); trace != "" {
		return readTrace(trace)
	}
	return &crash{what: "the game's process ended: " + p.cmd.ProcessState.String()}
}

// plumbing is the frames that say nothing about a game's mistake.
var plumbing = regexp.MustCompile(`^(created by )?(runtime[./]|panic$|internal/|github\.com/(hajimehoshi/ebiten/v2(/internal|\.Run|\.\(\*gameForUI)|molt-engine/molt(\.|/(reload|scene|ecs|internal|components/canvas)[./])))`)

var argumentsAndOffsets = regexp.MustCompile(`(?m)\([^()]*\)$| \+0x[0-9a-f]+.*$| fp=0x.*$`)

// readTrace splits what the runtime prints into its message and the game's part of the first stack.
func readTrace(text string) *crash {
	head, rest, found := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\ngoroutine ")
	head, _, _ = strings.Cut(head, "\nruntime stack:")
	c := &crash{what: strings.TrimSpace(head)}
	if !found {
		return c
	}
	rest, _, _ = strings.Cut(rest, "\n\n")
	lines := strings.Split(argumentsAndOffsets.ReplaceAllString(strings.TrimSpace(rest), ""), "\n")[1:]
	var own []string
	for i, keep := 0, true; i < len(lines); i++ {
		if !strings.HasPrefix(lines[i], "\t") {
			keep = !plumbing.MatchString(lines[i])
		}
		if keep {
			own = append(own, lines[i])
		}
	}
	if len(own) <= 2 && len(lines) > 2 && (len(own) == 0 || own[0] == "main.main") { // then the mistake is not the game's
		own = lines
	}
	c.stack = strings.Join(own, "\n")
	return c
}

// traceCatcher passes a game's standard error on, but for the trace of its crash, which goes in a report.
type traceCatcher struct {
	out     io.Writer
	mu      sync.Mutex
	midLine bool
	trace   []byte
	timer   *time.Timer
}

var traceStarts = []string{"panic: ", "fatal error: ", "runtime: goroutine stack exceeds", "SIGSEGV: ", "SIGABRT: ", "SIGQUIT: ", "unexpected fault address"}

func (t *traceCatcher) Write(data []byte) (int, error) {
	const onlyText = time.Second // if the process lives on this long after it
	t.mu.Lock()
	defer t.mu.Unlock()
	passed := 0
	for line := range bytes.Lines(data) {
		starts := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
		if t.trace != nil || !t.midLine && slices.ContainsFunc(traceStarts, starts) {
			break
		}
		passed, t.midLine = passed+len(line), !bytes.HasSuffix(line, []byte("\n"))
	}
	if passed < len(data) {
		if t.trace == nil {
			t.timer = time.AfterFunc(onlyText, func() { io.WriteString(t.out, t.take()) })
		}
		t.trace = append(t.trace, data[passed:]...)
	}
	if passed > 0 {
		_, _ = t.out.Write(data[:passed]) // the game does not depend on anyone listening
	}
	return len(data), nil
}

func (t *traceCatcher) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer != nil {
		t.timer.Stop()
	}
	trace := string(t.trace)
	t.trace = nil
	return trace
}
