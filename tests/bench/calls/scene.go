package main

import (
	"errors"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
)

var errKnown = errors.New("a warning that is only timed")

var sceneSuites = []suite{{fill: families, each: []call{
	{"Scene.Spawn, Destroy, Doomed, ProcessDeletes", func(st *stage) {
		e := st.Spawn(scene.Transform{})
		st.Destroy(e)
		keep(st.Doomed(e))
		st.ProcessDeletes()
	}},
	{"Scene.SpawnPrefab, and destroying that", func(st *stage) { st.World.Destroy(st.SpawnPrefab("a.prefab.yaml")) }},
	{"Scene.Clone, and destroying that", func(st *stage) { st.World.Destroy(st.Clone(st.all[1])) }},
	{"Scene.SetEnabled twice, Enabled, Active", func(st *stage) {
		e := st.some()
		st.SetEnabled(e, false)
		keep(st.Enabled(e) || st.Active(e))
		st.SetEnabled(e, true)
	}},
	{"Scene.Parent, SetParent twice", func(st *stage) {
		e := st.some()
		parent := st.Parent(e)
		st.SetParent(e, ecs.Entity{})
		st.SetParent(e, parent)
	}},
	{"Scene.Children, Descendants, of 9", func(st *stage) {
		for e := range st.Children(st.all[0]) {
			keep(e)
		}
		for e := range st.Descendants(st.all[0]) {
			keep(e)
		}
	}},
	{"scene.InAncestors, InDescendants", func(st *stage) {
		keepBoth(scene.InAncestors[Mark](st.Scene, st.some()))
		keepBoth(scene.InDescendants[Mark](st.Scene, st.some()))
	}},
	{"Scene.Name, Path, HasTag", func(st *stage) { e := st.some(); keep(st.Name(e) == st.Path(e) || st.HasTag(e, "boss")) }},
	{"Scene.FindIn", func(st *stage) { keepBoth(st.FindIn(st.all[0], "Part 9")) }},
	{"Scene.Field", func(st *stage) { keepBoth(st.Field(st.some(), "Transform.x")) }},
	{"Scene.WorldTransform", func(st *stage) { keep(st.WorldTransform(st.some())) }},
	{"Scene.ReadTransforms, of one", func(st *stage) { st.ReadTransforms(func() { keep(st.WorldTransform(st.some())) }) }},
	{"Scene.SetWorldPosition", func(st *stage) { st.SetWorldPosition(st.some(), scene.Vec{X: 1}) }},
	{"Scene.Step, with nothing to do", func(st *stage) { st.Step(1) }},
	{"Scene's clock: Tick, TickRate, Time, Delta, TimeScale, SetTimeScale, Paused, SetPaused", func(st *stage) {
		keep(float64(st.Tick()+st.TickRate()) + st.Time() + st.Delta())
		st.SetTimeScale(st.TimeScale())
		st.SetPaused(st.Paused())
	}},
	{"Scene's parts: Rand, Window, Devices, Assets, Surface, Frames, Runner, Opened", func(st *stage) {
		keepBoth(st.Rand(), st.Window())
		keepBoth(st.Devices(), st.Assets())
		keepBoth(st.Surface(), st.Runner())
		keepBoth(st.Opened(), st.Frames())
	}},
	{"scene.Local", func(st *stage) { *scene.Local[int](st.Scene)++ }},
	{"scene.InState, InScene", func(st *stage) { keep(scene.InState(Score(1))(st.Scene) || scene.InScene("a.scene.yaml")(st.Scene)) }},
	{"Scene.AfterTick, Warn, Quit", func(st *stage) { st.AfterTick(st.Quit); st.Warn(errKnown) }},
	{"Scene.Load, Unload, of one object", func(st *stage) { root, err := st.Load("a.scene.yaml"); must(err); st.Unload(root) }},
	{"Runner's parts: Scene, App, Options, Renamed, Done, TimeSystems", func(st *stage) {
		keepBoth(st.runner.Scene(), st.runner.App())
		keepBoth(st.runner.Options(), st.runner.Renamed())
		keep(st.runner.Done())
		st.runner.TimeSystems(nil)
	}},
	{"Runner.FilesChanged, FollowFiles", func(st *stage) { keep(st.runner.FilesChanged()); keepBoth(st.runner.FollowFiles()) }},
	{"Runner.FromFiles", func(st *stage) { st.runner.FromFiles(&Velocity{}, func(_, _, _ any) {}) }},
	{"Runner.CheckFiles, JSONSchema", func(st *stage) { keepBoth(st.runner.CheckFiles(), st.runner.JSONSchema()) }},
	{"Runner.StopGoroutines, Resume", func(st *stage) { st.runner.StopGoroutines(); st.runner.Resume() }},
	{"Runner.StopGoroutines, StartGoroutines", func(st *stage) { st.runner.StopGoroutines(); st.runner.StartGoroutines() }},
	{"save.Resources, Slots, Delete", func(st *stage) {
		must(save.Resources(st.Scene, "score", Score(0)))
		keepBoth(save.Slots(st.Scene))
		must(save.Delete(st.Scene, "score"))
	}},
}, whole: []call{
	{"Scene.Find, of a name that is absent", func(st *stage) { keepBoth(st.Find("Object -1")) }},
	{"Scene.SpawnPrefab with a reference to the scene", func(st *stage) { st.World.Destroy(st.SpawnPrefab("b.prefab.yaml")) }},
	{"save.Scene", func(st *stage) { save.Scene(st.Scene, "all", must) }},
	{"save.Load", func(st *stage) { must(save.Load(st.Scene, "all")) }},
}}, {fill: func(*stage) {}, whole: []call{
	{"Making a tree, and Scene.Open", func(st *stage) { families(st); must(st.Open("a.scene.yaml")) }},
}}, {fill: func(*stage) {}, whole: []call{
	{"A new scene and its objects, and Runner.Replace", func(st *stage) {
		other := newStage(len(st.all), spread())
		other.runner.Replace(func() {})
		other.close()
	}},
}}, {fill: spread(scene.Camera{}), whole: []call{
	{"Scene.Camera, among cameras", func(st *stage) { keepBoth(st.Camera()) }},
	{"Making a camera among others, and destroying it", func(st *stage) { st.World.Destroy(st.Spawn(scene.Camera{})) }},
}}}
