// Calls times every public call of ecs, scene and components in scenes of three sizes. It needs a display.
//
//	go run -C tests/bench ./calls [PATTERN]
package main

import (
	"fmt"
	"iter"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/tests/bench/measure"
)

var sizes = []int{100, 10_000, 1_000_000}

// call is one row: some calls that undo each other, or that belong together.
type call struct {
	name string
	run  func(*stage)
}

// suite is calls that are timed in one kind of scene.
type suite struct {
	fill  func(*stage)
	each  []call // whose time should not depend on the size
	whole []call // which visit every object, and are timed for one
}

func main() {
	if missing := untimed(); missing != nil {
		log.Fatalf("no row calls %s", strings.Join(missing, ", "))
	}
	only := regexp.MustCompile(strings.Join(os.Args[1:], "|"))
	all := func(yield func(struct{}) bool) {
		fmt.Println("| Call | 100 | 10,000 | 1,000,000 | Growth |\n|---|---|---|---|---|")
		for _, s := range slices.Concat(worldSuites, sceneSuites, componentSuites, drawingSuites, valueSuites) {
			s.report(only, func() { yield(struct{}{}) })
		}
	}
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGame(&window{work: all}); err != nil {
		log.Fatal(err)
	}
}

// window gives the timing a frame at a time, so that what it draws does not pile up.
type window struct {
	work iter.Seq[struct{}]
	next func() (struct{}, bool)
}

func (*window) Layout(int, int) (int, int) { return 960, 540 }
func (*window) Draw(*ebiten.Image)         {}

func (w *window) Update() error {
	if w.next == nil {
		w.next, _ = iter.Pull(w.work)
	}
	if _, more := w.next(); !more {
		return ebiten.Termination
	}
	return nil
}

func (s suite) report(only *regexp.Regexp, endFrame func()) {
	calls := slices.Concat(s.each, s.whole)
	if !slices.ContainsFunc(calls, func(c call) bool { return only.MatchString(c.name) }) {
		return
	}
	times := make([][]measure.Nanoseconds, len(calls))
	for _, n := range sizes {
		st := newStage(n, s.fill)
		runtime.GC()
		for i, c := range calls {
			if only.MatchString(c.name) {
				times[i] = append(times[i], timeOf(func() { c.run(st) }, func() { endFrame(); st.awaitDrawing() }))
			}
			if i >= len(s.each) && times[i] != nil {
				times[i][len(times[i])-1] /= measure.Nanoseconds(n)
			}
		}
		st.close()
	}
	for i, t := range times {
		if name := calls[i].name; t != nil {
			if i >= len(s.each) {
				name += ", an object"
			}
			fmt.Printf("| %s | %v | %v | %v | %.1fx |\n", name, t[0], t[1], t[2], t[2]/t[1])
		}
	}
}

// timeOf returns the median of a few rounds, after one that warms up. A slow call gets one round.
func timeOf(work, endFrame func()) measure.Nanoseconds {
	const round, enough = 2e6, 300 * time.Millisecond
	work()
	var times []measure.Nanoseconds
	for repeats, start := 1, time.Now(); len(times) < 5 && (times == nil || time.Since(start) < enough); {
		endFrame()
		took := measure.Timed(func() {
			for range repeats {
				work()
			}
		})
		if took < round {
			repeats *= 4
		} else {
			times = append(times, took/measure.Nanoseconds(repeats))
		}
	}
	return measure.Median(times)
}
