package assets_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

type Enemy struct {
	Name   string
	Health int
}

var enemies = assets.Loader[[]Enemy]{Decode: assets.JSON[[]Enemy]}

func TestLoaderFollowsSaves(t *testing.T) {
	s := scenetest.New(t, scenetest.File("enemies.json", "\uFEFF[{\"name\": \"rat\",\r\n\"Health\": 1}]\r\n"))
	expect := func(want string) {
		t.Helper()
		if got := fmt.Sprint(enemies.Get(s, assets.Path(`.\enemies.json`))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect("[{rat 1}]")
	for text, want := range map[string]string{
		"[\n{\"name\": \"bat\",}]":   "enemies.json:2:16: invalid character",
		"[\n\n {\"helth\": 2}]":      `enemies.json:3:3: unknown field "helth"`,
		"[{\"health\": \"much\"}]":   "Health: want int, not a JSON string",
		"[] []":                      "enemies.json:1:4: there is more",
		"":                           "enemies.json:1:1: the file ends too soon",
		strings.Repeat("[", 100_000): "enemies.json:1:",
	} {
		if err := scenetest.Edit(s, "enemies.json", text); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("for %.20q the error is %v, want %s", text, err, want)
		}
		expect("[{rat 1}]")
	}
	if err := scenetest.Edit(s, "enemies.json", `[{"name": "bat"}]`); err != nil {
		t.Error(err)
	}
	expect("[{bat 0}]")
}

// caseBlind is a file system like those of Windows and macOS.
type caseBlind struct{ files fstest.MapFS }

func (c caseBlind) Open(name string) (fs.File, error) { return c.files.Open(strings.ToLower(name)) }

func TestPathsThatWouldFailElsewhere(t *testing.T) {
	folder := fstest.MapFS{"art/a.json": {Data: []byte("[]")}}
	for _, c := range []struct {
		files      fs.FS
		path, want string
	}{
		{caseBlind{folder}, "Art/a.json", "Art/a.json has other letter case than art,"},
		{folder, "art/A.json", "did you mean art/a.json?"},
		{folder, "../a.json", "../a.json is outside the game's folder"},
		{folder, `C:\a.json`, "is outside the game's folder"},
		{folder, "art", "art is a folder"},
	} {
		s := scenetest.New(t, func(app *scene.App) { app.Mount(c.files) })
		loader := assets.Loader[string]{Decode: func([]byte) (string, error) { return "read", nil }, Placeholder: func() string { return "none" }}
		got, warnings := loader.Get(s, assets.Path(c.path)), scenetest.Warnings(s)
		if got != "none" || len(warnings) != 1 || !strings.Contains(warnings[0], c.want) {
			t.Errorf("%s gives %s and %q", c.path, got, warnings)
		}
	}
}

// locked is files that can be listed and not read.
type locked struct{ fstest.MapFS }

type source struct{ library *assets.Library }

func (s source) Assets() *assets.Library { return s.library }

func (locked) ReadFile(string) ([]byte, error) { return nil, fs.ErrPermission }

func TestUnreadableFileIsNewsOnlyOnce(t *testing.T) {
	warned := 0
	library := assets.NewLibrary(locked{fstest.MapFS{"shop.json": {}}}, nil, func(error) { warned++ })
	prices.Get(source{library}, assets.Path("shop.json"))
	if warned != 1 || library.Reread() {
		t.Errorf("it was reported %d times, or counts as changed", warned)
	}
}
