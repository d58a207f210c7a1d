package physics

import (
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Survey is where a scene's colliders were at one moment. A query of it takes time only for those nearby.
// It passes over objects that have since been destroyed or switched off, and sees tile maps as they are now.
type Survey struct {
	scene  *scene.Scene
	placed []surveyed
	index  index
	near   []int
}

type surveyed struct {
	entity ecs.Entity
	place  scene.Matrix
	bounds scene.Rect
}

// TakeSurvey costs about as much as twenty calls of [Cast]. A scene has one survey, which each call renews,
// so take it in the system that uses it and do not keep it.
func TakeSurvey(s *scene.Scene) *Survey {
	v := scene.Local[Survey](s)
	v.scene, v.placed = s, v.placed[:0]
	s.ReadTransforms(func() {
		for e, c := range ecs.Query[*Collider](s.World) {
			place := s.WorldTransform(e)
			v.placed = append(v.placed, surveyed{e, place, place.Bounds(c.extent())})
		}
	})
	v.index.build(len(v.placed), func(i int) scene.Rect { return v.placed[i].bounds })
	return v
}

// Cast is like the function [Cast].
func (v *Survey) Cast(from, to scene.Vec, f Filter) (hit Hit, ok bool) {
	return cast(v.scene, v, from, to, f)
}

// Overlap is like the function [Overlap].
func (v *Survey) Overlap(into []ecs.Entity, centre scene.Vec, radius float64, f Filter) []ecs.Entity {
	return overlap(v.scene, v, into, centre, radius, f)
}

func (v *Survey) visitNear(near scene.Rect, visit func(ecs.Entity, *Collider, scene.Matrix)) {
	v.near = v.index.appendNear(v.near[:0], near)
	slices.Sort(v.near) // into the order of a query, which decides ties
	for _, i := range v.near {
		e := v.placed[i].entity
		if c := ecs.Get[Collider](v.scene.World, e); c != nil && v.scene.Active(e) && !v.scene.Doomed(e) {
			visit(e, c, v.placed[i].place)
		}
	}
}
