package main

import (
	"fmt"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func (v *Velocity) String() string { return fmt.Sprint(v.X, v.Y) }

var worldSuites = []suite{{fill: spread(Velocity{}), each: []call{
	{"ecs.Get", func(st *stage) { ecs.Get[Velocity](st.World, st.some()).X++ }},
	{"ecs.Has, World.Alive", func(st *stage) { e := st.some(); keep(ecs.Has[Mark](st.World, e) || st.World.Alive(e)) }},
	{"ecs.Lingering", func(st *stage) { keep(ecs.Lingering[Velocity](st.World, st.some())) }},
	{"ecs.Set", func(st *stage) { ecs.Set(st.World, st.some(), Velocity{1, 2}) }},
	{"ecs.Set of a new component, ecs.Remove", func(st *stage) { e := st.some(); ecs.Set(st.World, e, Mark{}); ecs.Remove[Mark](st.World, e) }},
	{"ecs.Default", func(st *stage) { keep(ecs.Default[Velocity](st.World)) }},
	{"ecs.Count, World.Len", func(st *stage) { keep(ecs.Count[*Velocity](st.World) + st.World.Len()) }},
	{"ecs.First", func(st *stage) { _, v, _ := ecs.First[*Velocity](st.World); keep(v) }},
	{"ecs.First while an object is doomed", func(st *stage) {
		st.World.Doom(st.World.Spawn(scene.Transform{}, Velocity{}))
		_, v, _ := ecs.First[*Velocity](st.World)
		keep(v)
		st.World.DestroyDoomed()
	}},
	{"ecs.First inside a query, while a change waits", func(st *stage) {
		for e := range ecs.Query[*Velocity](st.World) {
			st.World.Destroy(st.World.Spawn(Mark{}))
			_, v, _ := ecs.First[*Velocity](st.World)
			keepBoth(e, v)
			break
		}
	}},
	{"ecs.Chunks, ecs.Column, Chunk.Entities, scene.InTrees", func(st *stage) {
		for c := range ecs.Chunks[*Velocity](st.World) {
			keep(len(ecs.Column[Velocity](c)) == len(c.Entities()) && scene.InTrees(c))
		}
	}},
	{"ecs.Resource", func(st *stage) { *ecs.Resource[Score](st.World)++ }},
	{"ecs.Send, World.DeliverEvents, ecs.Events", func(st *stage) { ecs.Send(st.World, Hit{}); st.World.DeliverEvents(); keep(ecs.Events[Hit](st.World)) }},
	{"World.Spawn, World.Destroy", func(st *stage) { st.World.Destroy(st.World.Spawn(scene.Transform{}, Velocity{})) }},
	{"World.SpawnBatch of 2, World.Doom, World.Doomed, World.DestroyDoomed", func(st *stage) {
		var two [2]ecs.Entity
		st.World.SpawnBatch(two[:], scene.Transform{}, Velocity{})
		st.World.Doom(two[0])
		st.World.Doom(two[1])
		keep(st.World.Doomed(two[0]))
		st.World.DestroyDoomed()
	}},
	{"World.Batch", func(st *stage) { st.World.Batch(func() { st.World.Destroy(st.World.Spawn(Velocity{})) }) }},
	{"World.Kinds, World.AppendKinds", func(st *stage) { keep(st.World.AppendKinds(st.World.Kinds()[:0], st.some())) }},
	{"World.KindOf and Kind's Nil, Default, Set, Get and Remove", func(st *stage) {
		k, e := st.World.KindOf(Mark{}), st.some()
		k.Set(e, k.Default())
		keepBoth(k.Get(e), k.Nil())
		k.Remove(e)
	}},
}, whole: []call{
	{"ecs.Query", func(st *stage) {
		for _, v := range ecs.Query[*Velocity](st.World) {
			v.X++
		}
	}},
	{"ecs.Query that adds a component to each, and one that removes it", func(st *stage) {
		for e := range ecs.Query[*Velocity](st.World) {
			ecs.Set(st.World, e, Mark{})
		}
		for e := range ecs.Query[*Mark](st.World) {
			ecs.Remove[Mark](st.World, e)
		}
	}},
	{"ecs.Each", func(st *stage) {
		for _, v := range ecs.Each[fmt.Stringer](st.World.KindOf(Velocity{})) {
			keep(v)
		}
	}},
}}}
