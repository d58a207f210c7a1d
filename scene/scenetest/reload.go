package scenetest

import (
	"runtime"
	"unsafe"

	"github.com/molt-engine/molt/internal/scenestate"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/internal/value"
	"github.com/molt-engine/molt/scene"
)

// Reload swaps the scene as the sandbox would: the hooks are called, the game functions and the Load stage run again,
// and the state is carried into the new world, which s then is. It returns the warnings, which name all that did not
// survive as it was. Given game functions, it takes them for the edited game. Package variables stay as they are.
func Reload(s *scene.Scene, games ...func(*scene.App)) (warnings []string) {
	k := kitOf(s)
	k.t.Helper()
	k.store().Watch.Check(k.store())
	s.ProcessDeletes()
	for _, name := range k.runner.StopGoroutines() {
		warnings = append(warnings, "goroutine "+name+" did not return within a second of its context being cancelled")
	}
	funcs := sameProgram{}
	old := k.process(s, funcs)
	data, err := old.Handover(nil)
	if err != nil {
		k.fatalf("the reload failed: %v", err)
	}
	if games != nil {
		k.games = games
	}
	report := k.restore(s, data, funcs)
	old.Commit(report.Failed)
	return append(warnings, report.Warnings...)
}

func (k *kit) process(s *scene.Scene, funcs value.Funcs) *snapshot.Process {
	config := scenestate.Config(k.runner)
	config.Funcs, config.Anchors = funcs, []any{s, k.runner.App()}
	return snapshot.New(config)
}

// restore makes s a new scene with the state of a snapshot.
func (k *kit) restore(s *scene.Scene, data []byte, funcs value.Funcs) *snapshot.Report {
	k.t.Helper()
	k.newRunner()
	*s = *k.runner.Scene()
	next := k.process(s, funcs)
	next.Parked = k.parked
	report, err := next.Restore(data)
	if err != nil {
		k.fatalf("the state cannot be restored: %v", err)
	}
	k.parked = next.Parked
	k.runner.Resume()
	if _, err := k.runner.FollowFiles(); err != nil {
		k.warn(err)
	}
	return report
}

// sameProgram carries the functions that a swap would: those that capture nothing.
type sameProgram map[string]unsafe.Pointer

func (p sameProgram) Describe(fn unsafe.Pointer) value.Func {
	// The value of such a function is in the program's own image, near its code. A closure is on the heap, far from that.
	const farthest = 1 << 30
	code := *(*uintptr)(fn)
	f := value.Func{Symbol: runtime.FuncForPC(code).Name(), Captures: max(uintptr(fn), code)-min(uintptr(fn), code) > farthest}
	p[f.Symbol] = fn
	return f
}

func (p sameProgram) Find(f value.Func, old, new *schema.Type) unsafe.Pointer {
	if f.Captures || old.Signature != new.Signature {
		return nil
	}
	return p[f.Symbol]
}
