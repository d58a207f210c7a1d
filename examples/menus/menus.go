// Package menus is the title, pause, options and end screens that the example games share.
package menus

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
)

//go:embed menus
var files embed.FS

// Screen is the name of the menu that is up, which pauses the game.
type Screen string

// The screens. Any other is the game's own business, and pauses it too.
const (
	Playing Screen = ""
	Title   Screen = "Title"
	Pause   Screen = "Pause"
	Options Screen = "Options"
	End     Screen = "End"
)

// Menus is the resource that says what they show.
type Menus struct {
	Screen         Screen
	Title, Tagline string
	Actions        []string // that the player can rebind
	CanContinue    bool

	root    ecs.Entity
	before  Screen // the options
	binding string // the action that waits for a key
}

// The buttons that the game acts on.
const (
	NewGame  = "New game"
	Continue = "Continue"
)

const settingsSlot = "settings"

// Plugin adds the menus. Declare the resource Menus after it, and give the game a sound in assets/click.wav.
func Plugin(app *scene.App) {
	app.Use(ui.Plugin, audio.Plugin)
	app.Mount(files)
	input.Bind(app, "pause", "Escape", "PadStart")
	app.Resource(Menus{})
	app.Add(scene.Start, build)
	app.Add(scene.Update, respond).WhilePaused()
	app.Add(scene.Late, show).WhilePaused()
}

// Of returns the resource.
func Of(s *scene.Scene) *Menus { return ecs.Resource[Menus](s.World) }

// Clicked reports whether a button was, in the last tick.
func Clicked(s *scene.Scene, name string) bool {
	for _, c := range ecs.Events[ui.Clicked](s.World) {
		if c.Name == name {
			return true
		}
	}
	return false
}

// Finish shows the end screen.
func Finish(s *scene.Scene, headline, detail string) {
	Of(s).Screen = End
	part[ui.Label](s, "End/Headline").Text, part[ui.Label](s, "End/Detail").Text = headline, detail
}

func part[T any](s *scene.Scene, path string) *T {
	e, _ := s.FindIn(Of(s).root, path)
	if c := ecs.Get[T](s.World, e); c != nil {
		return c
	}
	return new(T) // while the prefab is being edited
}

func build(s *scene.Scene) {
	m := Of(s)
	if s.World.Alive(m.root) {
		return
	}
	if err := save.Load(s, settingsSlot); err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Warn(err)
	}
	m.root = s.SpawnPrefab("menus/menus.prefab.yaml")
	keys, _ := s.FindIn(m.root, "Options/Keys")
	for _, action := range m.Actions {
		s.SetParent(s.Spawn(scene.Name(action), ui.Button{}), keys)
	}
	show(s)
}

func respond(s *scene.Scene) {
	m, volumes := Of(s), ecs.Resource[audio.Volumes](s.World)
	if m.binding != "" {
		capture(s, m)
		return
	}
	for _, c := range ecs.Events[ui.Changed](s.World) {
		*map[string]*scene.Factor{"Music": &volumes.Music, "Effects": &volumes.Effects}[c.Name] = scene.Times(c.Value)
		click(s)
	}
	for _, c := range ecs.Events[ui.Clicked](s.World) {
		click(s)
		press(s, m, c)
	}
	switch back := input.Pressed(s, "pause") || input.Pressed(s, ui.Back) && m.Screen != Playing; {
	case !back:
	case m.Screen == Playing:
		m.Screen = Pause
	case m.Screen == Pause:
		m.Screen = Playing
	case m.Screen == Options:
		leaveOptions(s, m)
	}
}

func click(s *scene.Scene) { audio.Play(s, audio.Sound{File: assets.Path("assets/click.wav")}) }

func press(s *scene.Scene, m *Menus, c ui.Clicked) {
	switch c.Name {
	case NewGame, Continue, "Resume":
		m.Screen = Playing
	case "Options":
		m.before, m.Screen = m.Screen, Options
	case "Back":
		leaveOptions(s, m)
	case "Leave":
		m.Screen = Title
	case "Fullscreen":
		s.Window().Fullscreen = !s.Window().Fullscreen
	case "Quit":
		s.Quit()
	default:
		if s.Name(s.Parent(c.Entity)) == "Keys" {
			m.binding = c.Name
		}
	}
}

// capture puts a key in place of an action's first, and leaves its other controls alone.
func capture(s *scene.Scene, m *Menus) {
	control, ok := input.Capture(s)
	if ok && control != "Escape" {
		_ = input.Rebind(s, m.binding, append([]string{control}, input.Bindings(s, m.binding)[1:]...)...) // they are all known
	}
	if ok {
		m.binding = ""
	}
}

func leaveOptions(s *scene.Scene, m *Menus) {
	m.Screen = m.before
	if err := save.Resources(s, settingsSlot, audio.Volumes{}, input.Rebinds{}); err != nil {
		s.Warn(err)
	}
}

func show(s *scene.Scene) {
	m, volumes := Of(s), ecs.Resource[audio.Volumes](s.World)
	s.SetPaused(m.Screen != Playing)
	ecs.Resource[ui.Focus](s.World).Locked = m.binding != ""
	for menu := range s.Children(m.root) {
		s.SetEnabled(menu, s.Name(menu) == string(m.Screen))
	}
	if m.Screen == Title {
		part[ui.Label](s, "Title/Name").Text, part[ui.Label](s, "Title/Tagline").Text = m.Title, m.Tagline
		resume, _ := s.FindIn(m.root, "Title/Buttons/Continue")
		s.SetEnabled(resume, m.CanContinue)
	}
	if m.Screen != Options {
		return
	}
	part[ui.Slider](s, "Options/Music").Value, part[ui.Slider](s, "Options/Effects").Value = volumes.Music.Float(), volumes.Effects.Float()
	for _, action := range m.Actions {
		key := strings.TrimPrefix(input.Bindings(s, action)[0], "Arrow")
		if action == m.binding {
			key = "press a key"
		}
		part[ui.Button](s, "Options/Keys/"+action).Text = fmt.Sprintf("%s%s: %s", strings.ToUpper(action[:1]), action[1:], key)
	}
}
