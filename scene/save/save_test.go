package save_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
	"github.com/molt-engine/molt/scene/scenetest"
)

type Mood int

func (m Mood) String() string { return [...]string{"calm", "angry"}[m] }

type Hero struct {
	HP    int
	Mood  Mood
	Bag   map[string]int
	Pet   ecs.Entity
	Notes string
}

func (h *Hero) OnAwake(s *scene.Scene, _ ecs.Entity) { ecs.Resource[Progress](s.World).Wakes++ }

type Progress struct{ Level, Wakes int }
type Settings struct{ Volume float64 }

const level = "objects: [{name: Hero, components: {Hero: {hp: 50, mood: angry, bag: {key: 1}, pet: Pet}}, children: [{name: Pet, enabled: false}]}]"

func game(app *scene.App) {
	app.Register(Hero{})
	app.Resource(Progress{}, Settings{1})
	scenetest.YAML(level)(app)
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func pathOf(s *scene.Scene, slot string) string {
	return filepath.Join(s.Runner().Options().Saves, "slot-"+slot+".moltsave")
}

func TestWithinATickSaveAndLoadWaitForItsEnd(t *testing.T) {
	saved := false
	s := scenetest.New(t, game, func(app *scene.App) {
		app.Add(scene.Update, func(s *scene.Scene) {
			for _, h := range ecs.Query[*Hero](s.World) {
				if s.Tick() == 2 && !saved {
					save.Scene(s, "a", func(err error) { saved = err == nil }, Settings{})
				} else if s.Tick() == 5 {
					must(t, save.Load(s, "a"))
				}
				h.HP--
				ecs.Resource[Settings](s.World).Volume++
			}
		})
	})
	s.Step(5)
	if hp := scenetest.Get[Hero](s, "Hero").HP; s.Tick() != 2 || hp != 48 {
		t.Errorf("tick %d, HP %d", s.Tick(), hp)
	}
	scenetest.ExpectResource(s, Settings{6})
	scenetest.ExpectResource(s, Progress{Wakes: 1})
}

func TestResourcesAndSlots(t *testing.T) {
	s := scenetest.New(t, game)
	ecs.Resource[Settings](s.World).Volume = 0.25
	for _, slot := range []string{"Settings", "../Zoë: 100%", "con"} {
		must(t, save.Resources(s, slot, Settings{}))
	}
	ecs.Resource[Settings](s.World).Volume, ecs.Resource[Progress](s.World).Level = 1, 3
	must(t, save.Load(s, "SETTINGS"))
	scenetest.ExpectResource(s, Settings{0.25})
	scenetest.ExpectResource(s, Progress{3, 1})
	scenetest.Find(s, "Hero")

	must(t, errors.Join(save.Delete(s, "con"), save.Delete(s, "con")))
	if slots, err := save.Slots(s); !slices.Equal(slots, []string{"../zoë: 100%", "settings"}) {
		t.Errorf("the slots are %q: %v", slots, err)
	}
	if err := save.Load(s, "con"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("loading an empty slot gives %v", err)
	}
}

func TestDamagedFilesChangeNothing(t *testing.T) {
	s := scenetest.New(t, game)
	save.Scene(s, "a", nil)
	good, err := os.ReadFile(pathOf(s, "a"))
	must(t, err)
	scenetest.Get[Hero](s, "Hero").HP = 7
	try := func(data []byte, want string) {
		t.Helper()
		must(t, os.WriteFile(pathOf(s, "a"), data, 0o666))
		if err := save.Load(s, "a"); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), pathOf(s, "a")) {
			t.Fatalf("the error is %v, want %q in it", err, want)
		}
	}
	for end := 0; end < len(good); end += 5 {
		try(good[:end], "it is cut short")
	}
	for i := 30; i < len(good); i += 11 {
		try(slices.Concat(good[:i], []byte{^good[i]}, good[i+1:]), "cannot be loaded")
	}
	try(slices.Concat(good[:8], []byte{2}, good[9:]), "from a newer version of the game")
	try([]byte("<html>not a save at all</html>"), "it is not a save file")
	if hp := scenetest.Get[Hero](s, "Hero").HP; hp != 7 {
		t.Errorf("HP is %d", hp)
	}
}

type Temper uint8

func (m Temper) String() string { return [...]string{"calm", "bored", "angry"}[m] }

type Champion struct {
	Mood Temper
	Life int16 `was:"HP"`
	Mana int
	Pet  ecs.Entity
	Bag  map[string]int
}

var update = flag.Bool("update", false, "write testdata/new.moltsave in the present format")

// The files were written by released versions, and must open for ever.
func TestStoredSavesOpenInALaterGame(t *testing.T) {
	if *update {
		s := scenetest.New(t, game)
		ecs.Resource[Progress](s.World).Level = 3
		scenetest.Get[Hero](s, "Hero").Notes = "dear diary"
		s.Step(9)
		save.Scene(s, "a", nil)
		data, err := os.ReadFile(pathOf(s, "a"))
		must(t, err)
		must(t, os.WriteFile("testdata/new.moltsave", data, 0o666))
	}
	files, _ := filepath.Glob("testdata/*.moltsave")
	if len(files) == 0 {
		t.Fatal("there are no stored saves")
	}
	const edited = "objects: [{name: New}, {name: Hero, components: {Champion: {life: 1}}}]"
	for _, file := range files {
		s := scenetest.New(t, scenetest.YAML(edited), func(app *scene.App) {
			app.Register(Champion{Mana: 5})
			app.Renamed("Hero", Champion{})
			app.Resource(Progress{}, Settings{0.5})
		})
		data, err := os.ReadFile(file)
		must(t, err)
		must(t, os.WriteFile(pathOf(s, "a"), data, 0o666))
		must(t, save.Load(s, "a"))
		pet := scenetest.Find(s, "Hero/Pet")
		scenetest.Expect(s, "Hero", Champion{2, 50, 5, pet, map[string]int{"key": 1}})
		scenetest.ExpectResource(s, Progress{3, 1})
		scenetest.ExpectResource(s, Settings{1})
		if warnings := strings.Join(scenetest.Warnings(s), "\n"); s.Tick() != 9 || s.Active(pet) || !strings.Contains(warnings, "Champion.Notes: removed from 1 row; the values are still in the file") {
			t.Errorf("%s: tick %d; warnings:\n%s", file, s.Tick(), warnings)
		}
		must(t, scenetest.Edit(s, scenetest.Inline, strings.Replace(edited, "life: 1", "life: 1, mana: 8", 1)))
		scenetest.Expect(s, "Hero", Champion{2, 50, 8, pet, map[string]int{"key": 1}})
	}
}
