package value

import (
	"errors"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// ErrBusy says that a lock within the values stayed held, so they could not be read safely.
var ErrBusy = errors.New("a lock in the game's state stayed held")

// locks takes the mutexes that lie in the values being encoded, before what they guard is read,
// so that goroutines which follow their own locking rules cannot race with the encoder.
type locks struct {
	finder   *finder
	deadline time.Time
	held     map[unsafe.Pointer]func()
	busy     bool
}

func isLock(t *schema.Type) bool {
	if t.Kind == schema.Pointer {
		t = t.Elem
	}
	return t.Go == reflect.TypeFor[sync.Mutex]() || t.Go == reflect.TypeFor[sync.RWMutex]()
}

func newLocks(patience time.Duration) *locks {
	return &locks{finder: newFinder(isLock), deadline: time.Now().Add(patience), held: map[unsafe.Pointer]func(){}}
}

// enter takes the locks in a region, and reports whether it is safe to read on.
func (l *locks) enter(r region) bool {
	l.finder.each(r.at, r.t, int(r.count), l.take)
	return !l.busy
}

func (l *locks) take(t *schema.Type, at unsafe.Pointer) {
	if t.Kind == schema.Pointer {
		t, at = t.Elem, *(*unsafe.Pointer)(at)
	}
	if at == nil || l.busy || l.held[at] != nil {
		return
	}
	var try func() bool
	var release func()
	switch m := reflect.NewAt(t.Go, at).Interface().(type) {
	case *sync.Mutex:
		try, release = m.TryLock, m.Unlock
	case *sync.RWMutex:
		try, release = m.TryRLock, m.RUnlock
	}
	for !try() { // never Lock: the game's order of locking is not known
		if l.busy = time.Now().After(l.deadline); l.busy {
			return
		}
		time.Sleep(20 * time.Microsecond)
	}
	l.held[at] = release
}

func (l *locks) release() {
	for _, release := range l.held {
		release()
	}
}
