package tests

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/tests/internal/drive"
)

const module = "github.com/molt-engine/molt"

// layers is the packages in order: each imports only those before it. One that ends in "/" stands for all below it.
var layers = strings.Fields(`reload reload/patch reload/manifest internal/fault internal/files internal/release assets internal/mixer internal/speaker internal/schema internal/value internal/store ecs
	internal/snapshot internal/scenefile scene internal/probe internal/stretch internal/scenestate scene/save scene/scenetest components/ components
	reload/wire reload/patch/ reload/inspect reload/guest reload/watch reload/build/ reload/build reload/host . cmd/ examples/ tests/ tests`)

// owners says which package alone may import a library.
var owners = map[string]string{
	"github.com/mlange-42/arche/ecs":                         "internal/store",
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost":            "cmd/sandbox/internal/window",
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost/vmhostutil": "cmd/sandbox/internal/window",
	"github.com/fsnotify/fsnotify":                           "reload/watch",
	"go.yaml.in/yaml/v4":                                     "internal/scenefile",
}

// withEbitengine is the layers that may link it.
var withEbitengine = []string{"internal/speaker", "components/", ".", "cmd/", "examples/"}

func relative(path string) (rel string, ours bool) {
	if path == module {
		return ".", true
	}
	return strings.CutPrefix(path, module+"/")
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(l string) bool { return l == pkg || strings.HasSuffix(l, "/") && strings.HasPrefix(pkg, l) })
}

func TestLayout(t *testing.T) {
	t.Parallel()
	list := execute(t, drive.Checkout(), nil, "go", "list", "-tags=moltsandbox", "-f", `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`, "./...")
	for line := range strings.Lines(list.succeeds().output) {
		fields := strings.Split(line, ";")
		pkg, _ := relative(fields[0])
		layer := layerOf(pkg)
		if layer < 0 {
			t.Fatalf("%s is in no layer", pkg)
		}
		for _, path := range strings.Fields(fields[1]) {
			if imported, ours := relative(path); ours && layerOf(imported) > layer {
				t.Errorf("%s imports %s, which comes after it", pkg, imported)
			} else if owner := owners[path]; owner != "" && owner != pkg {
				t.Errorf("%s imports %s, which is the business of %s", pkg, path, owner)
			}
		}
		if strings.Contains(fields[2], "hajimehoshi/ebiten") && !slices.Contains(withEbitengine, layers[layer]) {
			t.Errorf("%s links Ebitengine", pkg)
		}
	}
}

// A method with one of Ebitengine's or cp's types in its signature, even an unexported one, makes every compile that
// names its receiver instantiate their generics. That doubles the time of a function edit.
func TestComponentsAreLightToCompileAgainst(t *testing.T) {
	m := write(t, `
func setup(*scene.App) {}
func show(*scene.Scene) string { return "" }
func names(s *scene.Scene, _ audio.Source, _ camera.Follow, _ particles.Emitter, _ physics.Collider, _ physics.Body, _ physics.Mover,
	_ render.Material, _ shape.Shape, _ sprite.Sprite, _ sprite.Animation, _ text.Text, _ tilemap.TileMap, _ ui.Label, _ ui.Slider) {
	physics.TakeSurvey(s).Cast(text.Measure(s, "", text.Style{}), input.Vector(s, "", ""), physics.Filter{})
}
`)
	for line := range strings.Lines(execute(t, m.Dir, nil, "go", "build", "-tags=moltsandbox", "-gcflags=-S", "-o", os.DevNull).succeeds().output) {
		if strings.Contains(line, " STEXT ") && (strings.Contains(line, "hajimehoshi") || strings.Contains(line, "jakecoffman") || strings.HasPrefix(line, "sync/")) {
			t.Fatalf("the game's compile includes %s", line)
		}
	}
}
