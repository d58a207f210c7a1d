// Package ecs stores a game's state: entities, the components attached to them, resources and events.
//
// A component is a value type. Entities with the same set of components share a table, with a
// column for each. Components may hold strings, slices, maps and pointers.
//
//   - Declare types: [World.Register], [World.RegisterResource], [World.RegisterEvent]. Games do
//     this through scene.App.
//   - Make and remove entities: [World.Spawn], [World.SpawnBatch], [World.Destroy], [World.Doom].
//   - One entity: [Get], [Has], [Set], [Remove], [Default].
//   - Many entities: [Query], with [With], [Without] and [IncludeInactive]; [Chunks] for whole columns.
//   - React to changes: [OnAdd], [OnRemove].
//   - Types chosen at run time, for tools: [Kind].
//   - State that exists once: [Resource].
//   - Messages between systems: [Send], [Events].
//
// # Changes inside a query
//
// A structural change (spawning, destroying, adding or removing a component) moves rows, so a
// component pointer lasts until the next one is applied. Inside a query, such changes wait for the
// outermost query to end. Meanwhile [Get], [Has], [Set] and [World.Alive] act as if they had been
// made, a new entity's ID is final, and a nested query passes over entities that no longer match.
// Entities that newly match are first seen by queries that start after the changes are applied.
//
// A World is not safe for concurrent use. A programmer's mistake panics with the remedy.
package ecs
