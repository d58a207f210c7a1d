package scene

import (
	"fmt"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/store"
)

// Owner is a *Scene or its *App.
type Owner interface{ local(key, fresh any) any }

// Local returns the scene's one value of type T that belongs to this process, which is zero at first.
// No reload or save file touches it, so it is the place for caches, images and what a plugin is told at the start.
func Local[T any](of Owner) *T {
	if found := of.local((*T)(nil), nil); found != nil {
		return found.(*T)
	}
	return of.local((*T)(nil), new(T)).(*T)
}

//go:noinline
func (s *Scene) local(key, fresh any) any {
	g, word := engineAt(s.engine), store.TypeWord(key)
	if fresh != nil {
		g.locals[word] = fresh
	}
	return g.locals[word]
}

//go:noinline
func (a *App) local(key, fresh any) any { return engineAt(a.engine).scene.local(key, fresh) }

// Assets returns the scene's assets, which makes it an [assets.Source].
//
//go:noinline
func (s *Scene) Assets() *assets.Library { return engineAt(s.engine).assets }

// Warn tells the developer of a mistake that need not end the game, once for each text.
//
//go:noinline
func (s *Scene) Warn(err error) { engineAt(s.engine).warn(err) }

// Field returns a pointer to a part of one of e's components, named as a scene file would: "Transform.x".
// It lasts as a component pointer does.
//
//go:noinline
func (s *Scene) Field(e ecs.Entity, path string) (pointer any, err error) {
	g := engineAt(s.engine)
	types := g.fileTypes()
	at, known := g.files.offsets[path]
	if !known {
		if at, err = types.Offset(path); err != nil {
			return nil, err
		}
		g.files.offsets[path] = at
	}
	if component := g.files.kinds[at.Kind.ID].Get(e); component != nil {
		return at.In(component), nil
	}
	return nil, fmt.Errorf("the object lacks the component of %s", path)
}
