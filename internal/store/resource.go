package store

import (
	"reflect"
	"unsafe"
)

// Resource is a value that a world holds once: a resource, or the queue of one type of event.
type Resource struct {
	Type    reflect.Type // of the value
	Event   reflect.Type // for a queue, whose Type is [2][]Event: the readable events, then the sent; otherwise nil
	Value   unsafe.Pointer
	Default unsafe.Pointer

	kept int
}

// DeliverEvents makes the sent events readable. Those that were readable go,
// unless keep is set for the sake of readers that have not had their turn.
func (s *Store) DeliverEvents(keep bool) {
	if s.Watch != nil {
		s.Watch.BeforeTick()
	}
	for _, r := range s.Resources {
		if r.Event == nil {
			continue
		}
		// Slices of any element type have one layout, so their headers can be measured and exchanged as these.
		queue := (*[2][]struct{})(r.Value)
		if r.kept = 0; len(queue[0]) > 0 {
			typed := reflect.NewAt(r.Type, r.Value).Elem()
			if keep {
				r.kept = len(queue[0])
				typed.Index(0).Set(reflect.AppendSlice(typed.Index(0), typed.Index(1)))
				queue[0], queue[1] = queue[1], queue[0]
			}
			typed.Index(0).Clear()
		}
		queue[0], queue[1] = queue[1], queue[0][:0]
	}
}

// Seen returns how many of a queue's readable events the present reader must pass over.
func (s *Store) Seen(queue *Resource) int {
	if s.SkipKept {
		return queue.kept
	}
	return 0
}
