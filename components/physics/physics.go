// Package physics makes objects collide. Collisions are found and solved by the library cp, but
// all state is in components and resources, so a reload or a save file changes nothing of the outcome.
//
//   - Solid ground: a [Collider] alone, or a tile map.
//   - Things that fall and bounce: [Body]. Things that walk: [Mover].
//   - Learn of contacts: the events [Began] and [Ended], and [Touching]. Look around: [Cast], [Overlap], [Survey].
package physics

import (
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/probe"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds the components, the events and the resource [Settings], and runs in the Physics stage.
func Plugin(app *scene.App) {
	app.Register(Collider{Friction: 0.6}, Body{}, Mover{})
	app.Require(Collider{}, scene.Transform{})
	app.Require(Body{}, scene.Transform{})
	app.Require(Mover{}, Collider{})
	app.Resource(Settings{Gravity: scene.Vec{Y: 900}, Substeps: 4, Iterations: 8}, contacts{})
	app.Event(Began{}, Ended{})
	app.Add(scene.Physics, step)
	scene.Local[probe.Probe](app).Outlines = outlines
}

// Settings is a resource. To change its defaults, declare it again after the plugin.
type Settings struct {
	Gravity    scene.Vec // 900 down by default
	Substeps   int       // of a tick, 4 by default; more keep taller stacks up, and faster bodies out of walls
	Iterations int       // of the solver in each, 8 by default
}

// Collider is a convex polygon if it has Points; else a box, if it has a Size; else a circle. It follows its object's world transform.
type Collider struct {
	Size   scene.Vec
	Radius float64
	Points []scene.Vec // their convex hull
	Offset scene.Vec

	Friction float64 `range:"0,1"` // the two of a contact are multiplied, and tiles have 1
	Bounce   float64 `range:"0,1"` // the greater of the two counts
	Trigger  bool    // it only reports what touches it
	OneWay   bool    // it can only be stood on

	Layer   int   // tiles are in layer 0
	Ignores []int // two colliders pass through each other if either ignores the other's layer
}

func (c *Collider) meets(other *Collider) bool {
	return !slices.Contains(c.Ignores, other.Layer) && !slices.Contains(other.Ignores, c.Layer)
}

// Body moves its object, and turns it about its origin.
type Body struct {
	Velocity scene.Vec
	Spin     float64 // in radians a second
	Mass     scene.Factor
	Gravity  scene.Factor
	Drag     float64 // the rate at which it slows down

	Upright   bool // no contact turns it
	Kinematic bool // only the game changes its velocity, as for a lift
}

// Push applies an impulse.
func (b *Body) Push(impulse scene.Vec) { b.Velocity = b.Velocity.Add(impulse.Scale(1 / b.mass())) }

func (b *Body) mass() float64 { return max(b.Mass.Float(), 1e-6) }

// Contact is two objects that touch. For a tile, one of them is the map.
type Contact struct {
	A, B   ecs.Entity
	Point  scene.Vec
	Normal scene.Vec // from A towards B
}

// Began is sent when two objects come to touch.
type Began struct{ Contact }

// Ended is sent when they part, or one of them goes.
type Ended struct{ Contact }

// From returns the contact with an object that has a T as its A, and that component; or nil if neither has one.
func From[T any](s *scene.Scene, c Contact) (Contact, *T) {
	if found := ecs.Get[T](s.World, c.A); found != nil {
		return c, found
	}
	return c.turned(), ecs.Get[T](s.World, c.B)
}

func (c Contact) turned() Contact { return Contact{c.B, c.A, c.Point, c.Normal.Scale(-1)} }

// Touching appends the contacts that an object had in the last Physics stage, with it as their A.
func Touching(s *scene.Scene, into []Contact, e ecs.Entity) []Contact {
	all := ecs.Resource[contacts](s.World).Touching
	order := scene.Local[space](s).byB.sort(all)
	i, _ := slices.BinarySearchFunc(order, e, func(i int32, e ecs.Entity) int { return compareEntities(all[i].B, e) })
	for ; i < len(order) && all[order[i]].B == e; i++ {
		into = append(into, all[order[i]].turned())
	}
	i, _ = slices.BinarySearchFunc(all, e, func(c Contact, e ecs.Entity) int { return compareEntities(c.A, e) })
	for ; i < len(all) && all[i].A == e; i++ {
		into = append(into, all[i])
	}
	return into
}
