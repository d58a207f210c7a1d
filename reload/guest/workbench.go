package guest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/reload/inspect"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// workbench is what the sandbox's panels and "sandbox ctl" have asked of this process.
type workbench struct {
	inspector inspect.Inspector
	pace      wire.Pace
	credit    float64       // ticks that are due
	gathered  scene.Devices // since the last tick
	held      scene.Devices // by ctl
	pointer   scene.Vec     // where the real one last was
	tapped    []int
	stepping  []stepping
	timings   map[uintptr]*timing // nil unless they have been asked for lately
	timeUntil time.Time
}

// stepping is a request to step, which is answered when that is done.
type stepping struct{ id, left int }

type timing struct {
	total time.Duration
	calls int
}

func (g *Guest) variables() (all []inspect.Variable) {
	for _, pkg := range g.process.Packages {
		for _, v := range pkg.Vars {
			name := pkg.Path + "." + v.Name
			if g.process.Facts.Concurrent && g.process.HasMaps(reflect.TypeOf(v.Value).Elem()) { // reading one that is being written is fatal
				v.Value = nil
			}
			all = append(all, inspect.Variable{Name: schema.Short(name), Pointer: v.Value})
		}
	}
	return all
}

func (g *Guest) ask(c wire.Command) {
	a := &wire.Answer{Again: g.paused && !c.Early}
	if !a.Again {
		if later, err := g.carryOut(c, a); later {
			return
		} else if err != nil {
			a = &wire.Answer{Error: err.Error()}
		}
	}
	g.reply(c.ID, a)
}

func (g *Guest) reply(id int, a *wire.Answer) {
	s := g.Scene()
	a.Status = &wire.Status{Tick: s.Tick(), TickRate: s.TickRate(), Objects: s.World.Len(), Scene: s.Opened(), Screen: s.Window().Screen(),
		Pid: os.Getpid(), Pace: g.pace, Step: g.steps}
	g.notify(wire.Notice{Kind: wire.Answered, ID: id, Answer: a})
}

func (g *Guest) carryOut(c wire.Command, a *wire.Answer) (later bool, err error) {
	defer func() {
		if fault := recover(); fault != nil { // in one of the game's String methods, say
			err = fmt.Errorf("%s failed: %v", c.Request.Op, fault)
		}
	}()
	if known, err := g.inspector.Do(*c.Request, a); known {
		return false, err
	}
	number := func(i int) (n float64) {
		n, _ = strconv.ParseFloat(c.Request.Args[i], 64) // the sandbox has checked it
		return n
	}
	switch g.pace = c.Pace; c.Request.Op {
	case "step":
		g.stepping = append(g.stepping, stepping{c.ID, int(number(0))})
		return true, nil
	case "input":
		control := int(number(0))
		if g.held.Controls[control] = 255; c.Request.Args[1] == "up" {
			g.held.Controls[control] = 0
		} else if c.Request.Args[1] == "tap" {
			g.tapped = append(g.tapped, control)
		}
	case "pointer":
		g.held.Pointer = scene.Vec{X: number(0), Y: number(1)}
	case "systems":
		a.Systems = g.systemTimes()
	case "mark":
		if !g.record() {
			err = errors.New("the game's state cannot be recorded now")
		}
	case "flush":
		g.notify(g.withInput(wire.Notice{Kind: wire.Recorded}))
	case "live":
		g.replay, g.replaying = nil, false
	}
	return false, err
}

// systemTimes returns the means since the last call, slowest first. Timing stops when nobody has asked for a while.
func (g *Guest) systemTimes() (times []wire.SystemTime) {
	for _, pc := range slices.Sorted(maps.Keys(g.timings)) {
		name, t := runtime.FuncForPC(pc).Name(), g.timings[pc]
		name, _, _ = strings.Cut(name, "[")
		times = append(times, wire.SystemTime{Name: strings.TrimPrefix(name[strings.LastIndex(name, "/")+1:], "main."), Ms: t.total.Seconds() * 1000 / float64(t.calls)})
	}
	slices.SortStableFunc(times, func(a, b wire.SystemTime) int { return cmp.Compare(b.Ms, a.Ms) })
	g.timings, g.timeUntil = map[uintptr]*timing{}, time.Now().Add(time.Minute)
	g.runner.TimeSystems(func(system func(*scene.Scene), took time.Duration) {
		pc := reflect.ValueOf(system).Pointer()
		if g.timings[pc] == nil {
			g.timings[pc] = new(timing)
		}
		g.timings[pc].total += took
		g.timings[pc].calls++
	})
	return times
}

// due returns how many ticks to run in one of the sandbox's, given the player's input.
func (g *Guest) due(polled scene.Devices) (ticks int) {
	if g.timings != nil && time.Now().After(g.timeUntil) {
		g.timings = nil
		g.runner.TimeSystems(nil)
	}
	if polled.Pointer != g.pointer {
		g.pointer, g.held.Pointer = polled.Pointer, polled.Pointer
	}
	for i, amount := range polled.Controls { // so that a tap between two slow ticks is not lost
		if g.gathered.Controls[i] = max(g.gathered.Controls[i], amount); g.pace.Paused {
			g.gathered.Controls[i] = amount
		}
	}
	const mostSteps = 600
	switch {
	case len(g.stepping) > 0:
		return min(g.stepping[0].left, mostSteps)
	case g.pace.Paused:
		return 0
	case g.unproven:
		return 1
	}
	g.credit += g.pace.Speed
	ticks, g.credit = int(g.credit), g.credit-float64(int(g.credit))
	return ticks
}

// input returns that of the next tick. ok is false at the end of a replay.
func (g *Guest) input(polled scene.Devices) (d scene.Devices, ok bool) {
	if g.replaying {
		if ok = len(g.replay) > 0; ok {
			d, g.replay = g.replay[0], g.replay[1:]
		}
		if ok && len(g.replay) == 0 {
			defer g.notify(wire.Notice{Kind: wire.Replayed})
		}
		return d, ok
	}
	d.Pointer = g.held.Pointer
	for i := range d.Controls {
		d.Controls[i] = max(polled.Controls[i], g.gathered.Controls[i], g.held.Controls[i])
	}
	for _, control := range g.tapped {
		g.held.Controls[control] = 0
	}
	g.gathered, g.tapped = scene.Devices{}, nil
	return d, true
}

// stepped answers the request to step that a tick has completed.
func (g *Guest) stepped() {
	if len(g.stepping) == 0 {
		return
	}
	if g.stepping[0].left--; g.stepping[0].left <= 0 {
		g.reply(g.stepping[0].id, new(wire.Answer))
		g.stepping = g.stepping[1:]
	}
}
