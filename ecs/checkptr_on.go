//go:build race || asan || msan

package ecs

// checksPointers is whether the compiler rejects a pointer past an allocation, even one that is never used.
const checksPointers = true
