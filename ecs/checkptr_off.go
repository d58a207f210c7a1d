//go:build !race && !asan && !msan

package ecs

const checksPointers = false
