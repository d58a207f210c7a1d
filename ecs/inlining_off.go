//go:build moltsandbox

package ecs

const inlining = false
