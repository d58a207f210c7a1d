// Package reload is all that a game sees of reloading: four optional methods.
//
// Declare them on a pointer to any value that a reload carries: a component, a resource, a
// package variable, or a value inside one. Each is called once a value, outer values first.
// Most games need none; see docs/reload.md for what is carried without them.
package reload

// State is what a value's BeforeReload hands to its AfterReload. It is carried like any other
// map, so it may hold values of the game's own types.
type State = map[string]any

// BeforeReloader is called on the old value before a swap, between two ticks.
// It is not called for checkpoints.
type BeforeReloader interface{ BeforeReload(State) }

// AfterReloader is called on the new value once all state is in, or on the old value if the swap is
// rolled back. After a checkpoint is restored, the state is empty.
type AfterReloader interface{ AfterReload(State) }

// Persister is called on the live value after a patch, which replaces nothing.
type Persister interface{ ReloadPersisted() }

// Failer is called on an old value that has no place in the new code, once the swap is certain.
type Failer interface{ ReloadFailed() }
