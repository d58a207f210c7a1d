package guest

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// stacks returns the stack of each goroutine, as the runtime prints it.
func stacks() []string {
	for size := 32 << 10; ; size *= 4 {
		buf := make([]byte, size)
		if n := runtime.Stack(buf, true); n < size {
			return strings.Split(string(buf[:n]), "\n\n")
		}
	}
}

func mainStack() string {
	all := stacks()
	return all[max(0, slices.IndexFunc(all, func(s string) bool { return strings.HasPrefix(s, "goroutine 1 ") }))]
}

// frameworks start goroutines that the next process starts too.
var frameworks = []string{"github.com/molt-engine/molt/scene.", "github.com/molt-engine/molt/reload/", "github.com/molt-engine/molt/components/",
	"github.com/hajimehoshi/", "github.com/ebitengine/", "golang.org/x/sync/", "runtime.", "os/signal."}

// strayGoroutines returns a warning for each place that has started goroutines which are still running.
func strayGoroutines() (warnings []string) {
	counts := map[string]int{}
	for _, stack := range stacks() {
		_, creator, found := strings.Cut(stack, "\ncreated by ")
		if found && !slices.ContainsFunc(frameworks, func(prefix string) bool { return strings.HasPrefix(creator, prefix) }) {
			_, place, _ := strings.Cut(creator, "\n\t")
			place, _, _ = strings.Cut(strings.TrimSpace(place), " +0x")
			counts[place]++
		}
	}
	for place, n := range counts {
		what := "a goroutine"
		if n > 1 {
			what = fmt.Sprint(n, " goroutines")
		}
		warnings = append(warnings, fmt.Sprintf("%s started at %s ended with the old process; app.Go starts one again after every swap", what, place))
	}
	slices.Sort(warnings)
	return warnings
}
