// Bench measures molt beside its peers, and prints a table of ratios. See docs/performance.md.
//
//	go run -C tests/bench . [GROUP...]
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"

	"github.com/molt-engine/molt/tests/bench/measure"
)

type group struct {
	name string
	run  func(*bench)
}

var groups = []group{{"query", queries}, {"change", changes}, {"swap", swaps}, {"scene", scenes}, {"reload", reloads}, {"games", wholeGames}, {"draw", drawing}, {"patch", patches}, {"soak", soak}}

// bench is one group's run. It is a drive.T.
type bench struct{ cleanups []func() }

func (b *bench) Helper()          {}
func (b *bench) Cleanup(f func()) { b.cleanups = append(b.cleanups, f) }

func (b *bench) Fatalf(format string, args ...any) {
	b.cleanUp()
	log.Fatalf(format, args...)
}

func (b *bench) must(err error) {
	if err != nil {
		b.Fatalf("%v", err)
	}
}

func (b *bench) cleanUp() {
	cleanups := b.cleanups
	b.cleanups = nil
	for _, f := range slices.Backward(cleanups) {
		f()
	}
}

func main() {
	for _, name := range os.Args[1:] {
		if !slices.ContainsFunc(groups, func(g group) bool { return g.name == name }) {
			log.Fatalf("there is no group %q; see docs/performance.md", name)
		}
	}
	fmt.Printf("%s %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Work | molt | Beside | Ratio | Target |\n|---|---|---|---|---|")
	for _, g := range groups {
		if len(os.Args) == 1 && g.name != "soak" || slices.Contains(os.Args[1:], g.name) {
			b := new(bench)
			g.run(b)
			b.cleanUp()
		}
	}
}

// amount is a measurement that prints with its unit.
type amount interface {
	~float64
	fmt.Stringer
}

type nanoseconds = measure.Nanoseconds

type megabytes float64

func (m megabytes) String() string { return fmt.Sprintf("%.3g MB", float64(m)) }

func row(work string, molt fmt.Stringer, beside, ratio, target string, met bool) {
	if !met {
		target += ": **missed**"
	}
	fmt.Printf("| %s | %v | %s | %s | %s |\n", work, molt, beside, ratio, target)
}

// none is the target of a row that is only there to be seen.
const none = 0

func goal(format string, target float64) string {
	if target == none {
		return ""
	}
	return fmt.Sprintf(format, target)
}

// faster prints a row in which molt should be some times faster than a peer.
func faster[A amount](work string, molt A, peer string, theirs A, target float64) {
	ratio := float64(theirs / molt)
	row(work, molt, fmt.Sprint(peer, " ", theirs), fmt.Sprintf("%.1fx faster", ratio), goal("%gx", target), ratio >= target)
}

// within prints a row in which molt should cost at most some times what a peer does.
func within[A amount](work string, molt A, peer string, theirs A, target float64) {
	ratio := float64(molt / theirs)
	row(work, molt, fmt.Sprint(peer, " ", theirs), fmt.Sprintf("%.2fx", ratio), goal("within %gx", target), ratio <= target || target == none)
}

// race gives each of some works a turn in every round, and returns their median times for each of their units.
func race(units int, works ...func()) []nanoseconds {
	const rounds, turn = 21, 10e6
	times := make([][]nanoseconds, len(works))
	runtime.GC()
	for range rounds {
		for i, work := range works {
			repeats := int(turn/max(measure.Timed(work), 1)) + 1
			times[i] = append(times[i], measure.Timed(func() {
				for range repeats {
					work()
				}
			})/nanoseconds(repeats*units))
		}
	}
	var medians []nanoseconds
	for _, t := range times {
		medians = append(medians, measure.Median(t))
	}
	return medians
}
