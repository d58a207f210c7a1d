package scene_test

import (
	"fmt"
	"image/color"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

type Health struct{ HP, Max int }
type Aim struct {
	Target ecs.Entity
	Others []ecs.Entity
}
type Coin struct{}
type Mood int

func (m Mood) String() string { return [...]string{"calm", "angry", "fast asleep"}[m] }

type Status uint8

func (s Status) String() string {
	return map[Status]string{0: "none", 1: "wet", 2: "hot", 4: "lit"}[s]
}

type Vec struct{ X, Y float32 }
type Base struct{ Level int8 }
type Everything struct {
	Base
	Flag   bool
	Count  uint8
	Speed  float64
	Text   string
	Mood   Mood
	Status Status
	Wait   time.Duration
	Tint   color.RGBA
	Paint  color.Color
	At     Vec
	Path   []Vec
	Pair   [2]int
	Bag    map[Mood]int
	Next   *Vec
	Extra  any
	When   time.Time
	MaxHP  int `was:"Limit"`
	Done   chan int
}

func types(app *scene.App) {
	app.Register(Health{HP: 100, Max: 100}, Aim{}, Coin{}, Everything{})
	app.Renamed("Life", Health{})
}

func open(t *testing.T, text string, files ...string) *scene.Scene {
	t.Helper()
	games := []func(*scene.App){types, scenetest.YAML(text)}
	for i := 0; i < len(files); i += 2 {
		games = append(games, scenetest.File(files[i], files[i+1]))
	}
	return scenetest.New(t, games...)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

const gun = "name: Gun\ncomponents: {Aim: {target: Muzzle}, Health: {max: 5}}\nchildren: [{name: Muzzle, components: {Transform: {x: 3, y: 4}}}]\n"

func TestFileBecomesObjects(t *testing.T) {
	s := open(t, `
		version: 1
		objects:
		  - name: Player
		    tags: [hero]
		    components:
		      Transform: {x: 10, y: 20}
		      Health: {hp: 50}
		    children:
		      - prefab: assets/gun.prefab.yaml
		        components:
		          Aim: {target: /Boss, others: [., .., Muzzle, /second]}
		        children:
		          - {name: Muzzle, components: {Transform: {x: 7}}}
		          - {name: Scope, enabled: false}
		  - {name: Boss, prefab: assets/heavy.prefab.yaml}
		  - {components: {Coin: }}
		  - {id: second, components: {Coin: {}}}
		`, "assets/gun.prefab.yaml", gun, "assets/heavy.prefab.yaml", "prefab: assets/gun.prefab.yaml\nwithout: Health\n")
	find := func(path string) ecs.Entity { return scenetest.Find(s, path) }
	scenetest.Expect(s, "Player", Health{50, 100})
	scenetest.Expect(s, "Player/Gun", Health{100, 5})
	scenetest.Expect(s, "Player/Gun/Muzzle", scene.Transform{X: 7, Y: 4})
	scenetest.Expect(s, "Boss", Aim{Target: find("Boss/Muzzle")})
	aim := scenetest.Get[Aim](s, "Player/Gun")
	equal(t, aim.Target, find("Boss"))
	equal(t, aim.Others[:3], []ecs.Entity{find("Player/Gun"), find("Player"), find("Player/Gun/Muzzle")})
	equal(t, []bool{ecs.Has[Coin](s.World, aim.Others[3]), s.HasTag(find("Player/Gun"), "HERO"), s.Active(find("Player/Gun/Scope")), ecs.Has[Health](s.World, find("Boss"))},
		[]bool{true, true, false, false})
	equal(t, ecs.Count[*Coin](s.World), 2)
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]Everything{
		"FLAG: Yes, count: 010, level: -3":               {Base: Base{-3}, Flag: true, Count: 10},
		"count: 0xff, max_hp: 1_000, speed: 1e3":         {Count: 255, MaxHP: 1000, Speed: 1000},
		`maxHP: 5.0, speed: 180deg, text: 007`:           {MaxHP: 5, Speed: math.Pi, Text: "007"},
		"mood: Fast_Asleep, status: [wet, LIT]":          {Mood: 2, Status: 5},
		"mood: 1, status: wet | hot, wait: 1m 1.5s":      {Mood: 1, Status: 3, Wait: 61500 * time.Millisecond},
		`tint: "#ff000080", paint: "#0f0"`:               {Tint: color.RGBA{128, 0, 0, 128}, Paint: color.NRGBA{0, 255, 0, 255}},
		"tint: Light Blue, paint: [1, 2, 3]":             {Tint: color.RGBA{173, 216, 230, 255}, Paint: color.NRGBA{1, 2, 3, 255}},
		"tint: 102030, base: {level: 2}":                 {Base: Base{2}, Tint: color.RGBA{16, 32, 48, 255}},
		"tint: {r: 1, a: 2}":                             {Tint: color.RGBA{R: 1, A: 2}},
		`at: [1, 2], path: [{y: 3}, "4, 5", "(6 7)"]`:    {At: Vec{1, 2}, Path: []Vec{{0, 3}, {4, 5}, {6, 7}}},
		"pair: [7], bag: {angry: 2}, next: [8, 9]":       {Pair: [2]int{7}, Bag: map[Mood]int{1: 2}, Next: &Vec{8, 9}},
		`extra: {a: [1, 2.5, true, "3", x]}, text: null`: {Extra: map[string]any{"a": []any{1, 2.5, true, "3", "x"}}},
		"when: 2020-01-02T03:04:05Z":                     {When: time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)},
		"at: &a {x: 1, y: 2}, next: {<<: *a, y: 3}":      {At: Vec{1, 2}, Next: &Vec{1, 3}},
	} {
		t.Run(text, func(t *testing.T) {
			scenetest.Expect(open(t, "objects: [{name: A, components: {everything: {"+text+"}}}]"), "A", want)
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "objects:\n  - name: A\n    prefab: a/b.prefab.yaml\n    components:\n      Transform: {x: 2, scaleX: 3}\n"
	utf16 := "\xff\xfe"
	for _, c := range clean {
		utf16 += string(c) + "\x00"
	}
	for name, text := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": utf16, "markers": "---\n" + clean + "---\n",
		"blank lines": " \n" + strings.ReplaceAll(clean, "\n", "  \n\n"), "capitals": strings.NewReplacer("objects", "Objects", "name", "NAME", "Transform", "scene.transform").Replace(clean),
		"Windows path": strings.Replace(clean, "a/b", `.\a\b`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, text, "a/b.prefab.yaml", "components: {Health: {hp: 1}}")
			scenetest.Expect(s, "A", scene.Transform{X: 2, ScaleX: scene.Times(3)})
			scenetest.Expect(s, "A", Health{1, 100})
		})
	}
}

func aliasBomb() string {
	text := "objects:\n  - components:\n      Everything:\n        extra:\n          - &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		text += fmt.Sprintf("          - &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	return text
}

// TestBadFiles makes each mistake as an edit to a running scene, which must lose nothing.
func TestBadFiles(t *testing.T) {
	fields := func(text string) string { return "objects:\n- name: A\n  components:\n    Everything: {" + text + "}" }
	files := []string{"loop.prefab.yaml", "children: [{prefab: loop2.prefab.yaml}]", "loop2.prefab.yaml", "prefab: loop.prefab.yaml",
		"twins.prefab.yaml", "children: [{name: T}, {name: T}]", "bomb9.prefab.yaml", "{}"}
	for i := range 9 {
		files = append(files, fmt.Sprintf("bomb%d.prefab.yaml", i), "children:\n"+strings.Repeat(fmt.Sprintf("- prefab: bomb%d.prefab.yaml\n", i+1), 10))
	}
	for text, want := range map[string]string{
		"":                                  ":1:1: the file has no objects",
		"objects:\n\t- name: A":             ":2:1: this line is indented with a tab",
		"objects:\n- name:\u00a0A\n  id: b": "line 2 has a no-break space in column 8",
		"objects:\n- components: {Transform: {x: 1\u00a0}}":                  "line 2 has a no-break space in column 32",
		"```yaml\nobjects: []\n```":                                          ":1:1: this is the fence around a block of Markdown",
		"objects:\n- {name: A":                                               "did not find expected ',' or '}'",
		"objects: []\n---\nobjects: []":                                      ":2:1: a second document starts here",
		"objects:\n- name: caf\xe9 x":                                        ":2:13: invalid trailing UTF-8 octet",
		"version: 2\nthings: []":                                             ":1:10: the file's format is version 2, and this molt reads up to 1",
		"objects: {name: A}":                                                 ":1:10: objects is a list",
		"objects: [{nmae: A}]":                                               ":1:12: an object has no key nmae; did you mean name?",
		"objects: [{name: A, name: B}]":                                      ":1:21: name is given twice; the first is on line 1",
		"objects: [{name: a/b}]":                                             `"a/b" cannot name an object`,
		"objects: [{id: x}, {id: x}]":                                        ":1:25: the id x is given twice",
		"objects: [{name: A, components: [Health]}]":                         "components is a mapping, not a list",
		"objects: [{name: A, components: {Helth: {}}}]":                      ":1:34: A: there is no component Helth; did you mean Health?",
		"objects: [{name: A, components: {Health: {h: 5}}}]":                 "A: Health: there is no field h; did you mean hp?",
		"objects: [{name: A, components: {Health: 5}}]":                      `A: Health: want fields, such as {hp: …}, not "5"`,
		"objects: [{components: {Coin: , coin: }}]":                          "object 1: Coin is given twice",
		"objects: [{components: {Health: {hp: 1, HP: 2}}}]":                  "hp is given twice",
		fields("count: 256"):                                                 ":4:25: A: Everything.count: 256 is out of range for uint8, which holds 0 to 255",
		fields("level: -129"):                                                "holds -128 to 127",
		fields("at: [1e39, 0]"):                                              "1e39 is out of range for float32",
		fields("count: 1.5"):                                                 `want a whole number, not "1.5"`,
		fields("speed: 1,5"):                                                 "write decimals with a point",
		fields("speed:1"):                                                    "put a space after the colon",
		fields("speed: .nan"):                                                "want a number",
		fields("flag: maybe"):                                                "want true or false",
		fields("mood: angy"):                                                 `"angy" is not a Mood; did you mean angry?`,
		fields("wait: 5"):                                                    "want a time such as 1.5s",
		fields("tint: #fff\n    "):                                           "# starts a comment",
		fields("tint: oragne"):                                               "did you mean orange?",
		fields("pair: [1, 2, 3]"):                                            "room for 2, not 3",
		fields("bag: {angry: 1, 1: 2}"):                                      "1 is given twice",
		fields("done: 1"):                                                    "a file cannot set a chan int",
		"objects: [{name: Boss}, {components: {Aim: {target: Boss}}}]":       "there is no object Boss; did you mean /Boss?",
		"objects: [{name: Boss}, {components: {Aim: {target: /Bos}}}]":       "did you mean /Boss?",
		"objects: [{name: B}, {name: B}, {components: {Aim: {target: /B}}}]": "/B could be any of 2 objects",
		"objects: [{prefab: twins.prefab.yaml, children: [{name: T}]}]":      "could override any of 2 children",
		"objects: [{prefab: loop.prefab.yaml}]":                              "loop2.prefab.yaml:1:9: the prefab contains itself: loop.prefab.yaml > loop2.prefab.yaml > loop.prefab.yaml",
		"objects: [{prefab: gone.prefab.yaml}]":                              ":1:20: there is no file gone.prefab.yaml",
		"objects: [{prefab: ../x.prefab.yaml}]":                              "outside the game's folder",
		"objects: [{prefab: bomb0.prefab.yaml}]":                             "this makes more than 1000000 objects",
		"objects: &a [*a]":                                                   "the alias *a is inside what it names",
		aliasBomb():                                                          "with its aliases written out, this has more than 20000000 values",
		"objects: " + strings.Repeat("[", 300) + strings.Repeat("]", 300):    "nested more than 250 levels",
		"objects: " + strings.Repeat("[", 30000):                             "nested more than 250 levels",
		"objects: []\n#" + strings.Repeat("-", 64<<20):                       "is larger than 64 MB",
	} {
		t.Run(want, func(t *testing.T) {
			const good = "objects: [{name: A, components: {Health: {hp: 50}}}]"
			s := open(t, good, files...)
			scenetest.Get[Health](s, "A").HP = 37
			if err := scenetest.Edit(s, scenetest.Inline, text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the error is %v", err)
			}
			scenetest.Expect(s, "A", Health{37, 100})
			equal(t, scenetest.Edit(s, scenetest.Inline, good), nil)
			scenetest.Expect(s, "A", Health{37, 100})
			equal(t, s.World.Len(), 1)
		})
	}
}

func TestUnknownAndFormerNamesLeaveTheRestToLoad(t *testing.T) {
	s := open(t, "objects:\n- name: A\n  components:\n    Armor: {}\n    Life: {hp: 1, mana: 2}\n    Everything: {limit: 3}")
	scenetest.Expect(s, "A", Health{1, 100})
	scenetest.Expect(s, "A", Everything{MaxHP: 3})
	equal(t, scenetest.Warnings(s), []string{
		`inline.scene.yaml:4:5: A: there is no component Armor; register it or, if it was renamed, add app.Renamed("Armor", NewName{})`,
		`inline.scene.yaml:5:5: A: Life is now called Health; "sandbox check -fix" rewrites it`,
		`inline.scene.yaml:5:19: A: Health: there is no field mana; did you mean max?`,
		`inline.scene.yaml:6:18: A: Everything: limit is now called maxHP; "sandbox check -fix" rewrites it`,
	})
}

type Camera struct{ Lens int }

func TestTypesOfOneNameGoByPackage(t *testing.T) {
	s := scenetest.New(t, func(app *scene.App) { app.Register(Camera{}) }, scenetest.YAML("objects: [{name: A, components: {scene.Camera: {priority: 1}, scene_test.camera: {lens: 2}}}]"))
	scenetest.Expect(s, "A", scene.Camera{Priority: 1})
	scenetest.Expect(s, "A", Camera{2})
	err := scenetest.Edit(s, scenetest.Inline, "objects: [{components: {Camera: }}]")
	equal(t, fmt.Sprint(err), "inline.scene.yaml:1:25: object 1: Camera could be scene.Camera or scene_test.Camera; write one of those")
}

func TestSpawnPrefab(t *testing.T) {
	s := open(t, "objects: [{name: Boss}]", "gun.prefab.yaml", gun, "seeker.prefab.yaml", "components: {Aim: {target: /Boss, others: [., /Nobody]}}")
	a, b := s.SpawnPrefab("gun.prefab.yaml"), s.SpawnPrefab("./gun.prefab.yaml", Health{HP: 1}, Coin{})
	for _, e := range []ecs.Entity{a, b} {
		muzzle, _ := s.FindIn(e, "Muzzle")
		scenetest.Expect(s, e, Aim{Target: muzzle})
	}
	scenetest.Expect(s, a, Health{100, 5})
	scenetest.Expect(s, b, Health{1, 0})

	first, second := s.SpawnPrefab("seeker.prefab.yaml"), s.SpawnPrefab("seeker.prefab.yaml")
	scenetest.Expect(s, first, Aim{scenetest.Find(s, "Boss"), []ecs.Entity{first, {}}})
	scenetest.Expect(s, second, Aim{scenetest.Find(s, "Boss"), []ecs.Entity{second, {}}})
	equal(t, scenetest.Warnings(s), []string{"seeker.prefab.yaml:1:47: /Nobody must mean one object when the prefab is spawned, and the scene has 0; the reference is left empty"})

	missing := s.SpawnPrefab("later.prefab.yaml", Coin{})
	equal(t, scenetest.Warnings(s), []string{"there is no file later.prefab.yaml; did you mean seeker.prefab.yaml?"})
	equal(t, scenetest.Edit(s, "later.prefab.yaml", gun), nil)
	scenetest.Expect(s, missing, Health{100, 5})
	equal(t, s.Path(scenetest.Get[Aim](s, missing).Target), "Gun/Muzzle")
}

type Score struct{ N int }

func TestOpenAndLoad(t *testing.T) {
	var started []string
	s := scenetest.New(t, types, func(app *scene.App) {
		app.Resource(Score{})
		app.Add(scene.Start, func(s *scene.Scene) { started = append(started, s.Opened()) })
		app.Add(scene.Update, func(s *scene.Scene) {
			ecs.Resource[Score](s.World).N++
			equal(t, s.Open("two.scene.yaml"), nil)
			scenetest.Find(s, "Level")
		}).When(scene.InScene(scenetest.Inline))
	}, scenetest.YAML("objects: [{name: Level, components: {Transform: {x: 5}}, children: [{name: Hero, components: {Keep: }, children: [{name: Hat}]}]}]"),
		scenetest.File("two.scene.yaml", "objects: [{name: Boss}, {name: Guard, components: {Aim: {target: /Boss}}}]"))
	if err := s.Open("three.scene.yaml"); err == nil || s.Opened() != scenetest.Inline {
		t.Fatalf("opening a missing file gave %v", err)
	}
	s.Step(3)
	equal(t, started, []string{scenetest.Inline, "two.scene.yaml"})
	scenetest.ExpectResource(s, Score{1})
	equal(t, s.WorldTransform(scenetest.Find(s, "Hero/Hat")).X, 5)
	equal(t, s.World.Len(), 4)

	root, err := s.Load("two.scene.yaml")
	equal(t, err, nil)
	scenetest.Expect(s, "two/Guard", Aim{Target: scenetest.Find(s, "two/Boss")})
	equal(t, scenetest.Edit(s, "two.scene.yaml", "objects: [{name: Boss}, {name: Guard}, {name: New}]"), nil)
	equal(t, s.Parent(scenetest.Find(s, "two/New")), root)
	s.Unload(root)
	equal(t, s.World.Len(), 5)
	equal(t, s.Open(""), nil)
	equal(t, s.World.Len(), 2)
}

func TestExportedFieldWinsOverItsTwin(t *testing.T) {
	type Lives struct{ Hearts, hearts int }
	s := scenetest.New(t, func(app *scene.App) { app.Register(Lives{}) }, scenetest.YAML("objects: [{name: A, components: {Lives: {hearts: 3}}}]"))
	scenetest.Expect(s, "A", Lives{Hearts: 3, hearts: 0})
}
