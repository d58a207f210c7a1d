package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	file "github.com/molt-engine/molt/internal/stretch"
	"github.com/molt-engine/molt/reload/wire"
)

// controls is what Do shares with the host's own goroutine.
type controls struct {
	current atomic.Pointer[process]
	loop    atomic.Pointer[stretch] // that is playing
	ailing  atomic.Bool             // a crash is the last that was reported
	errands chan func(context.Context)
	history history

	mu    sync.Mutex
	pace  wire.Pace
	edits []wire.Edit
}

// Operation describes one of those that Do carries out.
type Operation struct {
	Args    string // words in brackets are optional, and N is a number
	Purpose string
}

// Operations lists them by name.
var Operations = map[string]Operation{
	"status":     {"", "the tick, the pace, and how far the game can be rewound"},
	"objects":    {"[SEARCH]", "the tree of objects, or those whose name or a component's contains SEARCH"},
	"get":        {"OBJECT [FIELD]", "one value, or all; OBJECT is a path, an ID such as '#12', @resources or @variables"},
	"set":        {"OBJECT FIELD VALUE", "change a value, such as: Player Transform.x 40"},
	"pick":       {"N N", "the object at a point of the screen"},
	"move":       {"OBJECT N N", "put an object at a point of the screen"},
	"save":       {"[FILE]", "write the values that were set to the objects' files; to FILE, where that is one"},
	"pause":      {"", "stop the ticks"},
	"resume":     {"", "go on"},
	"step":       {"[N]", "pause, and run one tick or N"},
	"speed":      {"N", "run ticks at N times their rate, from 0.01 to 16"},
	"input":      {"CONTROL [down|up|tap]", "press a key or button, such as Space, MouseLeft or PadA, for one tick by default"},
	"pointer":    {"N N", "move the pointer to a point of the screen"},
	"screenshot": {"FILE", "write the game's picture as a PNG"},
	"systems":    {"", "the mean time of each system since this was last asked"},
	"outlines":   {"", "the colliders on the screen"},
	"rewind":     {"N", "pause, at N seconds before the newest state"},
	"loop":       {"start|end|stop|save [FILE]", "mark a stretch, which then repeats; go on from there; or write it for scenetest.Replay"},
	"restart":    {"", "start the scene again"},
	"reload":     {"", "build the game in full, and swap it in"},
	"log":        {"0|1|2", "change what is reported"},
}

// CheckRequest fails for an unknown operation, or arguments that do not fit it.
func CheckRequest(r wire.Request) error {
	op, known := Operations[r.Op]
	if !known {
		return fmt.Errorf("there is no operation %q%s", r.Op, fault.Suggest(r.Op, maps.Keys(Operations)))
	}
	words, misuse := strings.Fields(op.Args), fmt.Errorf("usage: %s %s", r.Op, op.Args)
	if len(r.Args) > len(words) || len(r.Args) < len(words)-strings.Count(op.Args, "[") {
		return misuse
	}
	for i, arg := range r.Args {
		word := strings.Trim(words[i], "[]")
		if n, err := strconv.ParseFloat(arg, 64); word == "N" && (err != nil || !(math.Abs(n) <= 1e9)) ||
			strings.Contains(word, "|") && !slices.Contains(strings.Split(word, "|"), arg) {
			return misuse
		}
	}
	return nil
}

// Do carries out an operation. Any goroutine may call it.
func (h *Host) Do(ctx context.Context, r wire.Request) wire.Answer {
	err := CheckRequest(r)
	var a wire.Answer
	if err == nil {
		a, err = h.do(ctx, r)
	}
	if err != nil {
		return wire.Answer{Error: err.Error()}
	}
	if s := a.Status; s != nil {
		if s.Past, s.Future = h.history.around(s.Step); h.loop.Load() != nil {
			s.Loop = "playing"
		} else if h.history.marking() {
			s.Loop = "marking"
		}
		s.ImageBytes = h.display.ImageBytes()
		s.Unsaved = len(slices.DeleteFunc(h.editsSoFar(), func(e wire.Edit) bool { return !e.FromFile }))
	}
	return a
}

func (h *Host) do(ctx context.Context, r wire.Request) (a wire.Answer, err error) {
	var number float64
	if len(r.Args) > 0 {
		number, _ = strconv.ParseFloat(r.Args[0], 64)
	}
	switch r.Op {
	case "pause", "resume":
		h.setPaused(r.Op == "pause")
	case "step":
		h.setPaused(true)
		r.Args = []string{strconv.Itoa(max(1, int(number)))}
	case "speed":
		h.mu.Lock()
		h.pace.Speed = min(max(number, 0.01), 16)
		h.mu.Unlock()
	case "input":
		r.Args = append(slices.Clone(r.Args), "tap")
		var control int
		if control, err = h.Control(r.Args[0]); err == nil {
			h.display.Inject(control, r.Args[1])
		}
		r.Args[0] = strconv.Itoa(control)
	case "screenshot":
		return wire.Answer{Wrote: r.Args}, h.display.Screenshot(ctx, r.Args[0])
	case "log":
		h.SetLog(int(number))
		return a, nil
	case "restart":
		err = h.errand(ctx, h.startOver)
	case "reload":
		err = h.errand(ctx, h.reloadInFull)
	case "rewind":
		err = h.rewind(ctx, number)
	case "loop":
		a, err = h.doLoop(ctx, r.Args)
	case "save":
		r.Edits = h.editsSoFar()
	}
	if wrote := a.Wrote; err == nil {
		a, err = h.ask(ctx, r)
		a.Wrote = wrote
	}
	if err == nil && r.Op == "save" {
		a.Wrote, err = h.rewrite(a.Rewrites)
	}
	if err == nil {
		h.noteEdits(a.Edits, r.Op == "save")
	}
	return a, err
}

func (h *Host) setPaused(paused bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pace.Paused = paused
}

func (h *Host) presentPace() wire.Pace {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pace
}

var errNoGame = errors.New("the game is not running")

// ask sends a request to the game or, if that is being swapped, to the next.
func (h *Host) ask(ctx context.Context, r wire.Request) (wire.Answer, error) {
	const longestSwap, retry = 40 * time.Second, 10 * time.Millisecond
	for deadline := time.Now().Add(longestSwap); ; {
		p := h.current.Load()
		if p == nil {
			return wire.Answer{}, errNoGame
		}
		a, err := p.request(ctx, wire.Command{Op: wire.Ask, Request: &r, Pace: h.presentPace()})
		if !a.Again || time.Now().After(deadline) {
			return a, err
		}
		select {
		case <-ctx.Done():
			return a, ctx.Err()
		case <-time.After(retry):
		}
	}
}

// errand has the host's own goroutine do something.
func (h *Host) errand(ctx context.Context, work func(context.Context) error) error {
	result := make(chan error, 1)
	select {
	case h.errands <- func(ctx context.Context) { result <- work(ctx) }:
		if err := <-result; !errors.Is(err, errStale) {
			return err
		}
		return h.errand(ctx, work) // once the save has been dealt with
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h *Host) rewind(ctx context.Context, seconds float64) error {
	h.setPaused(true)
	h.loop.Store(nil)
	if a, err := h.ask(ctx, wire.Request{Op: "live"}); err == nil {
		if _, future := h.history.around(a.Status.Step); future == 0 { // so that the present can be come back to
			_, _ = h.ask(ctx, wire.Request{Op: "mark"})
		}
	}
	to, ok := h.history.nearest(seconds)
	if !ok {
		return errors.New("nothing has been recorded")
	}
	return h.errand(ctx, func(ctx context.Context) error { return h.travel(ctx, &stretch{point: to}) })
}

func (h *Host) doLoop(ctx context.Context, args []string) (a wire.Answer, err error) {
	switch args[0] {
	case "save":
		if s := h.loop.Load(); s == nil || len(args) < 2 {
			return a, errors.New("saving needs a loop that is playing, and a file")
		} else if err = os.MkdirAll(filepath.Dir(args[1]), 0o777); err == nil {
			err = WriteFile(args[1], string(file.Stretch{Snapshot: s.state, Input: s.input}.Encode()))
		}
		return wire.Answer{Wrote: args[1:]}, err
	case "end":
		if a, err = h.ask(ctx, wire.Request{Op: "flush"}); err != nil {
			return a, err
		}
		s := h.history.takeStretch(a.Status.Step)
		if s == nil {
			return a, fmt.Errorf("a loop needs a start, and then from one tick to %d seconds of play", longestLoop)
		}
		h.loop.Store(s)
		return a, h.errand(ctx, func(ctx context.Context) error { return h.travel(ctx, s) })
	}
	h.loop.Store(nil)
	h.history.takeStretch(0)
	if _, err = h.ask(ctx, wire.Request{Op: "live"}); err == nil && args[0] == "start" {
		if _, err = h.ask(ctx, wire.Request{Op: "mark"}); err == nil {
			h.history.markNewest()
		}
	}
	return a, err
}
