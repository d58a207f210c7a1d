package main

import (
	"image/color"
	"time"

	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/components/debug"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/particles"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/sprite"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/components/tween"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func tickOf(what string, fill func(*stage), more ...call) suite {
	return suite{fill: fill, whole: append([]call{{"A tick of " + what, func(st *stage) { st.Step(1) }}}, more...)}
}

var (
	ball     = physics.Collider{Radius: 6}
	floating = physics.Body{Gravity: scene.Times(0), Spin: 1}
	shrink   = tween.Tween{Field: "Transform.scaleX", To: 2, Over: time.Second, Mode: tween.PingPong}
)

func cast(st *stage) {
	at := st.WorldTransform(st.some()).Pos()
	keepBoth(physics.Cast(st.Scene, at.Add(scene.Vec{X: 10}), at.Add(scene.Vec{X: 50, Y: 30}), physics.Filter{}))
}

var componentSuites = []suite{
	{fill: func(st *stage) { spread(timer.Timer{After: time.Hour})(st); st.Spawn(scene.Camera{}, camera.Lens{}) }, each: []call{
		{"input.Held, Pressed, Released, Repeated, HeldFor, Value", func(st *stage) {
			s := st.Scene
			keep(input.Held(s, "left") || input.Pressed(s, "left") || input.Released(s, "left") || input.Repeated(s, "left"))
			keepBoth(input.HeldFor(s, "left"), input.Value(s, "left"))
		}},
		{"input.Axis, Vector, Pointer, Capture", func(st *stage) {
			keepBoth(input.Axis(st.Scene, "x"), input.Vector(st.Scene, "x", "x"))
			keepBoth(input.Pointer(st.Scene))
			keepBoth(input.Capture(st.Scene))
		}},
		{"input.Bindings, Rebind", func(st *stage) { must(input.Rebind(st.Scene, "left", input.Bindings(st.Scene, "left")...)) }},
		{"input.Press, Tap, Release", func(st *stage) {
			input.Press(st.Scene, "left")
			input.Tap(st.Scene, "left")
			input.Release(st.Scene, "left")
		}},
		{"camera.View, Visible, PixelPerfect, ToScreen, ToWorld", func(st *stage) {
			keepBoth(camera.View(st.Scene), camera.Visible(st.Scene))
			keepBoth(camera.PixelPerfect(st.Scene), camera.ToWorld(st.Scene, camera.ToScreen(st.Scene, scene.Vec{})))
		}},
		{"audio.Play, Playing, PlayMusic, Music, Length", func(st *stage) {
			audio.Play(st.Scene, audio.Sound{File: tone})
			audio.PlayMusic(st.Scene, tone)
			keep(audio.Playing(st.Scene, tone) && audio.Music(st.Scene).Position < audio.Length(st.Scene, tone))
		}},
		{"text.Measure", func(st *stage) { keep(text.Measure(st.Scene, "Score: 120", text.Style{})) }},
		{"timer.Delta, Timer.Step, Timer.Restart", func(st *stage) {
			t := ecs.Get[timer.Timer](st.World, st.some())
			keepBoth(t.Step(st.Scene), timer.Delta(st.Scene))
			t.Restart()
		}},
		{"tween.Start", func(st *stage) { tween.Start(st.Scene, st.all[0], shrink) }},
	}},
	tickOf("timers", spread(timer.Timer{After: time.Second, Repeat: true}, timer.Lifetime{Left: time.Hour})),
	tickOf("tweens", spread(tween.Tweens{shrink})),
	tickOf("animations", spread(sprite.Sprite{}, sprite.Animation{Clip: "run", Clips: map[string]sprite.Clip{"run": {Frames: []int{0, 1}}}})),
	tickOf("emitters", spread(particles.Emitter{Rate: 5})),
	tickOf("sound sources", spread(audio.Source{Sound: audio.Sound{File: tone}, Loop: true})),
	{fill: spread(), whole: []call{{"debug.Line, Rect, Circle, Label and Print, and a tick", func(st *stage) {
		for range st.all {
			debug.Line(st.Scene, scene.Vec{}, scene.Vec{X: 1}, color.White)
			debug.Rect(st.Scene, scene.Rect{W: 1, H: 1}, color.White)
			debug.Circle(st.Scene, scene.Vec{}, 1, color.White)
			debug.Label(st.Scene, scene.Vec{}, 1)
			debug.Print(st.Scene, 1)
		}
		st.Step(1)
	}}}},
	tickOf("still colliders", spread(ball),
		call{"physics.Cast", cast},
		call{"physics.Overlap", func(st *stage) {
			keep(physics.Overlap(st.Scene, nil, st.WorldTransform(st.some()).Pos(), 25, physics.Filter{}))
		}}),
	{fill: func(st *stage) { spread(ball)(st); physics.TakeSurvey(st.Scene) }, each: []call{
		{"Survey.Cast and Overlap", func(st *stage) {
			v, at := scene.Local[physics.Survey](st.Scene), st.WorldTransform(st.some()).Pos()
			keepBoth(v.Cast(at.Add(scene.Vec{X: 10}), at.Add(scene.Vec{X: 50, Y: 30}), physics.Filter{}))
			keep(v.Overlap(make([]ecs.Entity, 0, 8), at, 25, physics.Filter{}))
		}},
	}, whole: []call{{"physics.TakeSurvey", func(st *stage) { keep(physics.TakeSurvey(st.Scene)) }}}},
	tickOf("bodies", spread(ball, floating)),
	tickOf("movers on a tile map", func(st *stage) {
		spread(physics.Collider{Size: scene.Vec{X: 8, Y: 8}}, physics.Mover{})(st)
		grid := tilemap.NewGrid(2100, 2100)
		for i := range 2100 * 1050 {
			grid.Set(i%2100, i/2100*2+1, '#')
		}
		st.Spawn(scene.Transform{X: -20, Y: -5}, tilemap.TileMap{Cell: scene.Vec{X: 10, Y: 10}, Grid: grid, Legend: map[tilemap.Symbol]tilemap.Tile{'#': {Solid: true}}})
	}),
	{fill: func(st *stage) { spread(physics.Collider{Radius: 11, Trigger: true})(st); st.Step(1) }, each: []call{
		{"physics.Touching, From", func(st *stage) {
			for _, c := range physics.Touching(st.Scene, make([]physics.Contact, 0, 8), st.some()) {
				keepBoth(physics.From[Mark](st.Scene, c))
			}
		}},
	}, whole: []call{{"A tick of triggers that touch", func(st *stage) { st.Step(1) }}}},
	tickOf("buttons", menu,
		call{"ui.Bounds", func(st *stage) { keepBoth(ui.Bounds(st.Scene, st.some())) }},
		call{"ui.Covers", func(st *stage) { keep(ui.Covers(st.Scene, scene.Vec{X: -1})) }}),
}

func menu(st *stage) {
	top := st.Spawn(ui.Anchor{}, ui.Stack{})
	st.World.SpawnBatch(st.all, ui.Button{Text: "Play"})
	for _, e := range st.all {
		st.SetParent(e, top)
	}
}
