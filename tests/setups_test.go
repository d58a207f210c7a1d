package tests

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

func TestSaveThatMakesNoEventIsSeen(t *testing.T) {
	const source = `
type C struct{ N int }
func setup(app *scene.App) { app.Register(C{}); app.Open(".levels/a.scene.yaml") }
func show(s *scene.Scene) string { return all[C](s) }
`
	g := play(t, source, ".levels/a.scene.yaml", "objects: [{components: {C: {n: 1}}}]")
	g.editFile(".levels/a.scene.yaml", "n: 1", "n: 2").gets(wire.EventScene).shows("{N:2}")
}

func TestTemporaryFolderTooLongForASocket(t *testing.T) {
	m, long := write(t, counter), filepath.Join(drive.TempDir(t), strings.Repeat("long", 30))
	if err := os.Mkdir(long, 0o777); err != nil {
		t.Fatal(err)
	}
	attach(t, m, counter, []string{"TMPDIR=" + long}, "-headless").gets(wire.EventReady).ctl("status")
}

// The go command passes what "go env -w" has set to the compiler and the linker, which do not read it themselves.
func TestSettingsOfGoEnv(t *testing.T) {
	m := write(t, counter, "go.env", "GOOS=js\nGOARCH=wasm\nGOFLAGS=-tags=extra\nGOAMD64=v1\n",
		"needs.go", "package main\nvar _ = extra\n", "extra.go", "//go:build extra\npackage main\nconst extra = 1\n")
	env := []string{"GOENV=" + m.Path("go.env"), "GOFLAGS="}
	attach(t, m, counter, env, "-headless").gets(wire.EventReady).patch("v1", "v2")
	command(t, m.Dir, env, "build", "-os", runtime.GOOS).succeeds("wrote")
}

func TestGameUnderTheRaceDetector(t *testing.T) {
	if !drive.Racing() {
		t.Skip("this test runs under go test -race, since it compiles everything again")
	}
	m, d := copyGame(t, "examples/ember"), newDisplay(t)
	s := m.Start(sandbox, append(d.Env, "GOFLAGS=-race"), "-json")
	expect := func(kind string) {
		t.Helper()
		for r := s.Next(); r.Event.Event != kind; r = s.Next() {
			if r.Event.Event != wire.EventWarning {
				t.Fatalf("want the event %s, got %s: %s\n%s", kind, r.Event.Event, r.Message, strings.Join(s.Stderr.All(), "\n"))
			}
		}
	}
	expect(wire.EventReady)
	for _, op := range []string{"input Enter", "objects", "systems", "outlines", "loop start", "step 30", "loop end", "resume", "loop stop", "rewind 1", "resume"} {
		command(t, m.Dir, nil, append([]string{"ctl"}, strings.Fields(op)...)...).succeeds()
	}
	m.Write("assets/hero.prefab.yaml", m.Read("assets/hero.prefab.yaml")+"enabled: true\n")
	expect(wire.EventScene)
	m.Write("assets/things.png", m.Read("assets/tiles.png"))
	expect(wire.EventAsset)
	m.Edit("hero.go", "type Hero struct {", "type Hero struct {\n\tNew []string")
	expect(wire.EventReloaded)
}
