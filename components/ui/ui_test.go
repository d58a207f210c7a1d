package ui_test

import (
	"testing"

	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

var menu = scenetest.YAML(`
	objects:
	  - name: Menu
	    components: {Anchor: {at: [1, 1], offset: [-10, -10]}, Stack: {padding: 5}}
	    children:
	      - {name: Play, components: {Button: {text: Play}}}
	      - {name: Locked, components: {Button: {text: Locked, disabled: true}}}
	      - {name: Volume, components: {Slider: {text: Volume, max: 10, step: 1}}}
	      - name: Row
	        components: {Stack: {row: true}}
	        children: [{name: Yes, components: {Button: {}}}, {name: No, components: {Button: {}}}]
	  - {name: Dialog, enabled: false, components: {Anchor: {layer: 1}, Button: {text: OK}}}
`)

func hold(t *testing.T, s *scene.Scene, control string, amount uint8) {
	i, err := canvas.Control(control)
	if err != nil {
		t.Fatal(err)
	}
	s.Devices().Controls[i] = amount
	s.Step(1)
}

func tap(t *testing.T, s *scene.Scene, controls ...string) {
	for _, control := range controls {
		hold(t, s, control, 255)
		hold(t, s, control, 0)
	}
}

func clicked(s *scene.Scene, path string) ui.Clicked {
	e := scenetest.Find(s, path)
	return ui.Clicked{Entity: e, Name: s.Name(e)}
}

func TestKeysAndGamepad(t *testing.T) {
	s := scenetest.New(t, ui.Plugin, menu)
	s.SetPaused(true)
	s.Step(1)
	tap(t, s, "Enter", "Down", "PadRight", "StickRight", "PadDown", "Right", "PadA", "Down", "Space")
	scenetest.ExpectSent(s, clicked(s, "Menu/Play"), clicked(s, "Menu/Row/No"), clicked(s, "Menu/Play"))
	if got := scenetest.Get[ui.Slider](s, "Menu/Volume").Value; got != 2 {
		t.Errorf("the slider is at %v", got)
	}
	s.SetEnabled(scenetest.Find(s, "Dialog"), true)
	tap(t, s, "Down", "Down", "Enter")
	scenetest.ExpectSent(s, clicked(s, "Dialog"))
}

func TestPointer(t *testing.T) {
	s := scenetest.New(t, ui.Plugin, menu)
	s.Step(1)
	bounds := func(path string) scene.Rect { r, _ := ui.Bounds(s, scenetest.Find(s, path)); return r }
	if corner := bounds("Menu").Max(); corner.Sub(scene.Vec{X: 950, Y: 530}).Len() > 1.5 {
		t.Errorf("the menu ends at %v", corner)
	}
	for _, path := range []string{"Menu/Locked", "Menu/Row/Yes"} {
		s.Devices().Pointer = bounds(path).Centre()
		tap(t, s, "MouseLeft")
	}
	hold(t, s, "Touch", 255)
	s.Devices().Pointer = bounds("Menu/Play").Centre() // a press that slides off is no click
	hold(t, s, "Touch", 0)
	scenetest.ExpectSent(s, clicked(s, "Menu/Row/Yes"))

	s.Devices().Pointer = bounds("Menu/Volume").Max().Sub(scene.Vec{X: 20 + 70, Y: 10})
	hold(t, s, "MouseLeft", 255)
	s.Devices().Pointer = scene.Vec{X: 5000}
	s.Step(2)
	e := scenetest.Find(s, "Menu/Volume")
	scenetest.ExpectSent(s, ui.Changed{Entity: e, Name: "Volume", Value: 5}, ui.Changed{Entity: e, Name: "Volume", Value: 10})
}

func TestActions(t *testing.T) {
	s := scenetest.New(t, func(app *scene.App) {
		input.Bind(app, "left", "a", "StickLeft")
		input.Bind(app, "right", "D")
		input.BindAxis(app, "x", "left", "right")
	})
	hold(t, s, "StickLeft", 51)
	if input.Held(s, "left") || input.Axis(s, "x") != -0.2 {
		t.Errorf("a slight tilt gives %v", input.Axis(s, "x"))
	}
	hold(t, s, "D", 255)
	pressed := input.Pressed(s, "right")
	scenetest.Reload(s)
	if s.Step(1); !pressed || input.Pressed(s, "right") || input.HeldFor(s, "right") != 2 {
		t.Error("a key that is held through a reload is not one press")
	}
	if input.Rebind(s, "right", "Nonesuch") == nil || input.Rebind(s, "right", "right") != nil {
		t.Error("Rebind takes the wrong names")
	}
	if s.Step(1); !input.Released(s, "right") || (*ecs.Resource[input.Rebinds](s.World))["right"][0] != "ArrowRight" {
		t.Error("the old key still works")
	}
}
