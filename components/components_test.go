// Package components_test tries the plugins that need no window.
package components_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/components/tween"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

type vec = scene.Vec

// object opens a scene of one, named A.
func object(t *testing.T, plugin func(*scene.App), components string) *scene.Scene {
	t.Helper()
	return scenetest.New(t, plugin, scenetest.YAML("objects: [{name: A, components: {"+components+"}}]"))
}

func near(t *testing.T, what string, got, want vec) {
	if t.Helper(); !(got.Sub(want).Len() < 0.01) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func warns(t *testing.T, s *scene.Scene, words string) {
	t.Helper()
	if got := scenetest.Warnings(s); len(got) != 1 || !strings.Contains(got[0], words) {
		t.Errorf("the warnings are %q, want one with %q", got, words)
	}
}

func TestTimers(t *testing.T) {
	s := object(t, timer.Plugin, "Timer: {name: beat, after: 250ms, repeat: true}, Lifetime: {left: 1s}")
	e := scenetest.Find(s, "A")
	s.Step(44)
	scenetest.Reload(s)
	s.SetPaused(true)
	s.Step(100)
	s.SetPaused(false)
	scenetest.ExpectSent(s, timer.Rang{Entity: e, Name: "beat"}, timer.Rang{Entity: e, Name: "beat"})
	if ticks := scenetest.Until(s, time.Second, func() bool { return !s.World.Alive(e) }); ticks != 16 || len(scenetest.Sent[timer.Rang](s)) != 2 {
		t.Errorf("the object went after %d more ticks", ticks)
	}
}

func TestTweens(t *testing.T) {
	s := object(t, func(app *scene.App) { app.Use(tween.Plugin, sprite.Plugin) }, `Transform: {x: 10}, Sprite: {color: red}, Tweens: [
		{field: Transform.x, to: 100, relative: true, over: 1s, mode: PingPong},
		{field: Sprite.alpha, to: 0, over: 1s, delay: 500ms, name: faded},
		{field: Sprite.color.g, to: 255, over: 1s, ease: Back}]`)
	s.Step(30)
	scenetest.Reload(s)
	s.Step(15)
	look := scenetest.Get[sprite.Sprite](s, "A")
	near(t, "x and alpha", vec{X: scenetest.Get[scene.Transform](s, "A").X, Y: look.Alpha.Float()}, vec{X: 85, Y: 0.75})
	if look.Color.G != 255 {
		t.Errorf("an overshoot made the channel %d", look.Color.G)
	}
	s.Step(45)
	near(t, "x and alpha", vec{X: scenetest.Get[scene.Transform](s, "A").X, Y: look.Alpha.Float()}, vec{X: 60})
	if done := scenetest.Sent[tween.Done](s); len(done) != 2 || done[1].Name != "faded" {
		t.Errorf("the ends are %v", done)
	}
	tween.Start(s, scenetest.Find(s, "A"), tween.Tween{Field: "Transform.rotatoin"})
	s.Step(5)
	warns(t, s, "did you mean rotation")
}

func TestAnimation(t *testing.T) {
	s := object(t, sprite.Plugin, "Animation: {clip: a, clips: {a: {frames: [4, 7], each: 50ms}, b: {frames: [1, 2], each: 50ms, once: true}}}")
	frames := func(n int) (seen []int) {
		for range n {
			s.Step(1)
			seen = append(seen, scenetest.Get[sprite.Sprite](s, "A").Frame)
		}
		return seen
	}
	looped := frames(7)
	scenetest.Get[sprite.Animation](s, "A").Clip = "b"
	if got := append(looped, frames(8)...); !slices.Equal(got, []int{4, 4, 4, 7, 7, 7, 4, 1, 1, 1, 2, 2, 2, 2, 2}) {
		t.Errorf("the frames are %v", got)
	}
	scenetest.ExpectSent(s, sprite.Finished{Entity: scenetest.Find(s, "A"), Clip: "b"})
}

func TestCamera(t *testing.T) {
	s := object(t, camera.Plugin, "Transform: {x: 100, rotation: 90deg}, Lens: {height: 200, pixelPerfect: true}")
	near(t, "a point below the camera", camera.ToScreen(s, vec{X: 100, Y: 10}), vec{X: 500, Y: 270})
	near(t, "the way back", camera.ToWorld(s, vec{X: 500, Y: 270}), vec{X: 100, Y: 10})

	eye, target := scenetest.Find(s, "A"), s.Spawn(scene.Transform{X: 500, Y: 500})
	ecs.Set(s.World, eye, scene.Transform{})
	ecs.Set(s.World, eye, camera.Follow{Target: target, Lag: time.Second, DeadZone: vec{X: 20}})
	s.Step(1)
	ecs.Get[scene.Transform](s.World, target).X = 610
	s.Step(60)
	near(t, "the camera", s.WorldTransform(eye).Pos(), vec{X: 600 - 100/math.E, Y: 500})
	ecs.Set(s.World, eye, camera.Bounds{Rect: scene.Rect{W: 600, H: 100}})
	s.Step(1)
	near(t, "the confined camera", s.WorldTransform(eye).Pos(), vec{X: 360, Y: 50})
}

func TestEmitter(t *testing.T) {
	s := object(t, particles.Plugin, "Emitter: {rate: 30, burst: 5, life: 1s, destroy: true}")
	s.Step(31)
	scenetest.Reload(s)
	e := scenetest.Find(s, "A")
	if em := ecs.Get[particles.Emitter](s.World, e); em.Count() != 20 {
		t.Errorf("there are %d particles", em.Count())
	}
	ecs.Get[particles.Emitter](s.World, e).Rate = 0
	scenetest.Until(s, 1100*time.Millisecond, func() bool { return !s.World.Alive(e) })
}

func TestGridIsLiveText(t *testing.T) {
	const level = "objects:\n  - name: A\n    components:\n      TileMap:\n        grid: |\n          #.\n          ###\n"
	s := scenetest.New(t, tilemap.Plugin, scenetest.YAML(level))
	if err := scenetest.Edit(s, scenetest.Inline, strings.Replace(level, "#.", "#.o!", 1)); err != nil {
		t.Fatal(err)
	}
	if got := scenetest.Get[tilemap.TileMap](s, "A").Grid.String(); got != "#.o!\n### \n" {
		t.Errorf("the grid is %q", got)
	}
	if err := scenetest.Edit(s, scenetest.Inline, strings.Replace(level, "#.", "#é", 1)); err == nil || !strings.Contains(err.Error(), "row 1 has 'é' in column 2") {
		t.Errorf("the error is %v", err)
	}
}

func TestTextWraps(t *testing.T) {
	s := scenetest.New(t, text.Plugin)
	word, wrapped := text.Measure(s, "moth", text.Style{}), text.Measure(s, "moth moth moth", text.Style{Wrap: 50})
	if wrapped.X != word.X || wrapped.Y != word.Y+40 {
		t.Errorf("a word is %v, and three are %v", word, wrapped)
	}
}

func TestSoundsOfEachFormatPlayForTheirLength(t *testing.T) {
	for _, format := range []string{"wav", "ogg", "mp3"} {
		s, file := scenetest.New(t, audio.Plugin), assets.Path("testdata/tone."+format)
		audio.Play(s, audio.Sound{File: file, Pitch: scene.Times(2)})
		if ticks := scenetest.Until(s, time.Second, func() bool { return !audio.Playing(s, file) }); ticks < 15 || ticks > 18 {
			t.Errorf("half a second of %s took %d ticks at twice the speed", format, ticks)
		}
		audio.PlayMusic(s, file)
		s.Step(20)
		scenetest.Reload(s)
		if audio.PlayMusic(s, file); audio.Music(s).Position.Round(time.Millisecond) != 333*time.Millisecond {
			t.Errorf("after a reload, the music is at %v", audio.Music(s).Position)
		}
		whole, _ := os.ReadFile(file.String())
		for _, length := range []int{0, 3, 30} {
			broken := scenetest.New(t, audio.Plugin, scenetest.File("cut", string(whole[:length])))
			audio.Play(broken, audio.Sound{File: assets.Path("cut")})
			broken.Step(1)
			warns(t, broken, "cut: ")
		}
	}
}

func TestOnlyTheLoudestSourcesAreHeard(t *testing.T) {
	s := scenetest.New(t, audio.Plugin)
	for i := range 3 * audio.MaxHeard {
		s.Spawn(audio.Source{Sound: audio.Sound{File: assets.Path("testdata/tone.wav"), Volume: scene.Times(float64(i%3) / 2)}})
	}
	var heard []mixer.Voice
	scene.Local[mixer.Output](s).Play = func(voices []mixer.Voice) { heard = voices }
	s.Runner().Draw(nil)
	if len(heard) != audio.MaxHeard || slices.ContainsFunc(heard, func(v mixer.Voice) bool { return v.Volume != 1 }) {
		t.Errorf("%d sources are heard, or some quiet ones", len(heard))
	}
}
