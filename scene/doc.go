// Package scene is what a game is written against: an [App] to describe it, and a [Scene] that runs it.
//
//   - Describe a game: [App.Register], [App.Resource], [App.Event], [App.Add], [App.Go].
//   - Objects: [Scene.Spawn], [Scene.Destroy], [Scene.SetEnabled], [Scene.Clone].
//   - Files: [App.Open], [Scene.Open], [Scene.Load], [Scene.SpawnPrefab]. Save files are in package save.
//   - The tree: [Scene.SetParent], [Scene.Children], [Scene.Find], [Scene.HasTag], [InAncestors], [InDescendants].
//   - Space: [Transform], [Scene.WorldTransform], [Scene.Camera].
//   - Time and chance: [Scene.Delta], [Scene.Tick], [Scene.SetPaused], [Scene.Rand].
//   - The window: [Scene.Window].
//   - Run a scene from a loop of your own: [Runner].
//
// Components are read and written with package ecs, on [Scene.World].
// All of a scene's state is components and resources, so a reload carries it.
//
// # Lifecycle
//
// A component's pointer may have these methods, each func(*Scene, ecs.Entity):
//
//	OnAwake    once, when its object is first active
//	OnEnable   each time that its object becomes active, after all the OnAwake calls of a load or clone
//	OnStart    once, on the next tick
//	OnUpdate   every tick while active, before the Update systems
//	OnDisable  each time that its object becomes inactive, and before OnDestroy if it is active
//	OnDestroy  once, when it or its object goes
//
// Structural changes that they make wait as in a query. A reload calls none of them.
package scene
