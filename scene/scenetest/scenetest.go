// Package scenetest runs a real scene in a test, with no window. Scenes share nothing, so tests may run in parallel.
//
//   - Make a scene: [New], from game functions, [YAML] and [File].
//   - Let time pass: scene.Scene.Step, [Run], [Until].
//   - Look and check: [Find], [Get], [Expect], [ExpectResource], [Sent], [ExpectSent], [Warnings].
//   - Do what the sandbox does: [Edit], [Reload].
//
// A test also fails for a fault in a scene file, and for a write through a component pointer whose row has moved,
// unless another entity's row has taken its place. Save files go to a temporary folder.
package scenetest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/scene"
)

// kit is what a test's scene comes with. The scene holds it as its file system, which is the working directory.
type kit struct {
	fs.FS
	t      testing.TB
	games  []func(*scene.App)
	saves  string
	edited fstest.MapFS
	runner *scene.Runner
	parked snapshot.Parked

	sent  map[string]reflect.Value // by type: the events that Sent has not returned
	taken map[string]int           // by type: how many of those that wait for the next tick are in sent or have been returned

	mu       sync.Mutex
	warnings []error
}

func kitOf(s *scene.Scene) *kit {
	k, ok := s.Runner().Options().Files.(*kit)
	if !ok {
		panic("scenetest: this scene does not come from scenetest.New")
	}
	return k
}

// New returns a scene made by the game functions, at tick 0, with its Load and Start stages run.
// Its random numbers are the same in every run; a function that calls app.Seed chooses others.
func New(t testing.TB, games ...func(*scene.App)) *scene.Scene {
	t.Helper()
	k := &kit{FS: os.DirFS("."), t: t, games: games, saves: t.TempDir(), edited: fstest.MapFS{}, sent: map[string]reflect.Value{}, taken: map[string]int{}}
	k.newRunner()
	t.Cleanup(k.finish)
	if err := k.runner.Start(0); err != nil {
		t.Fatalf("the scene cannot be opened:\n%v", err)
	}
	return k.runner.Scene()
}

func (k *kit) newRunner() {
	k.runner = scene.NewRunner(scene.Options{Files: k, Saves: k.saves, Warn: k.warn}, func(app *scene.App) {
		app.Seed(1)
		app.Use(k.games...)
		app.Mount(k.edited)
	})
	k.store().Watch = &store.Watch{BeforeTick: k.beforeTick, Stale: k.stale}
}

func (k *kit) store() *store.Store { return store.Of(k.runner.Scene().World) }

func (k *kit) beforeTick() {
	k.store().Watch.Check(k.store())
	k.collectEvents()
	clear(k.taken)
}

func (k *kit) stale(c *store.Component) {
	k.errorf("a %s was written through a pointer from before its row moved, so the write is lost; get the pointer again after spawning, destroying, adding or removing", schema.Short(schema.NameOf(c.Type)))
}

func (k *kit) errorf(format string, args ...any) {
	k.t.Helper()
	k.t.Errorf("tick %d: %s", k.runner.Scene().Tick(), fmt.Sprintf(format, args...))
}

func (k *kit) fatalf(format string, args ...any) {
	k.t.Helper()
	k.errorf(format, args...)
	k.t.FailNow()
}

func (k *kit) warn(err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.warnings = append(k.warnings, err)
}

func (k *kit) takeWarnings() []error {
	k.mu.Lock()
	defer k.mu.Unlock()
	taken := k.warnings
	k.warnings = nil
	return taken
}

func (k *kit) finish() {
	k.runner.StopGoroutines()
	k.store().Watch.Check(k.store())
	for _, err := range k.takeWarnings() {
		if _, inFile := errors.AsType[fault.List](err); inFile {
			k.t.Error(err)
		} else {
			k.t.Log("warning:", err)
		}
	}
}

// Warnings returns, a line each, what the sandbox would have warned of since the last call.
// Faults in files that it returns no longer fail the test.
func Warnings(s *scene.Scene) (lines []string) {
	for _, err := range kitOf(s).takeWarnings() {
		lines = append(lines, strings.Split(err.Error(), "\n")...)
	}
	return lines
}

// Inline is the path of the scene that [YAML] opens.
const Inline = "inline.scene.yaml"

// YAML, given to [New] after the game, opens a scene in place of the game's own. The text may be indented as Go code is.
func YAML(text string) func(*scene.App) {
	return func(app *scene.App) {
		File(Inline, text)(app)
		app.Open(Inline)
	}
}

// File, given to [New], adds a file such as a prefab to those of the game, or stands in for one.
func File(path, text string) func(*scene.App) {
	return func(app *scene.App) { app.Mount(fstest.MapFS{clean(path): {Data: []byte(dedent(text))}}) }
}

// Edit saves a file while the scene runs, in memory only. The error lists the file's faults, and is what the sandbox would show.
func Edit(s *scene.Scene, path, text string) error {
	kitOf(s).edited[clean(path)] = &fstest.MapFile{Data: []byte(dedent(text))}
	s.Runner().FilesChanged()
	_, err := s.Runner().FollowFiles()
	return err
}

func clean(path string) string {
	path, err := files.Clean(path)
	if err != nil {
		panic("scenetest: " + err.Error())
	}
	return path
}

// dedent removes from every line the tabs that the first has, if the text starts with a line break as a raw literal does.
func dedent(text string) string {
	body, literal := strings.CutPrefix(text, "\n")
	if !literal {
		return text
	}
	margin := body[:len(body)-len(strings.TrimLeft(body, "\t"))]
	return strings.TrimRight(strings.ReplaceAll(text, "\n"+margin, "\n"), "\t")[1:]
}
