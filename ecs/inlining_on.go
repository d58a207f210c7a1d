//go:build !moltsandbox

package ecs

// inlining is whether Get, Has and Set are compiled into their callers. That makes them
// twice as fast and a game's compile a fifth slower, so the sandbox does without.
const inlining = true
