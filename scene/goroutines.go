package scene

import (
	"context"
	"reflect"
	"runtime"
	"time"
)

type worker struct {
	work func(context.Context)
	done chan struct{} // nil until it has started
}

// StartGoroutines starts what [App.Go] was given. One that is still running from before starts when that has ended.
//
//go:noinline
func (r *Runner) StartGoroutines() {
	g := engineAt(r.engine)
	ctx, cancel := context.WithCancel(context.Background())
	g.cancel = cancel
	for _, w := range g.workers {
		earlier, done := w.done, make(chan struct{})
		w.done = done
		go func() {
			defer close(done)
			if earlier != nil {
				<-earlier
			}
			w.work(ctx)
		}()
	}
}

// StopGoroutines cancels the goroutines of [App.Go] and awaits them for a second. It returns the names of those that did not end.
//
//go:noinline
func (r *Runner) StopGoroutines() (stuck []string) {
	g := engineAt(r.engine)
	if g.cancel == nil {
		return nil
	}
	g.cancel()
	patience, stop := context.WithTimeout(context.Background(), time.Second)
	defer stop()
	for _, w := range g.workers {
		select {
		case <-w.done:
		case <-patience.Done():
		}
		select {
		case <-w.done:
		default:
			stuck = append(stuck, runtime.FuncForPC(reflect.ValueOf(w.work).Pointer()).Name())
		}
	}
	return stuck
}
