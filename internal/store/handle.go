package store

import (
	"unsafe"
)

// Handle refers to a Store without naming its type. ecs.World is defined as a Handle, which keeps
// arche and reflect out of the export data that every compile of a game reads.
type Handle struct{ store unsafe.Pointer }

// NewHandle returns a handle on s.
func NewHandle(s *Store) Handle { return Handle{unsafe.Pointer(s)} }

// Of returns the store that h refers to.
func Of[H ~struct{ store unsafe.Pointer }](h *H) *Store { return (*Store)(Handle(*h).store) }

// PlacesOf returns the part of that store that games may see.
func PlacesOf(h *Handle) *Places { return (*Places)(h.store) }
