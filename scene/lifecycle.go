package scene

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/ecs"
)

type (
	awaker    interface{ OnAwake(*Scene, ecs.Entity) }
	enabler   interface{ OnEnable(*Scene, ecs.Entity) }
	starter   interface{ OnStart(*Scene, ecs.Entity) }
	updater   interface{ OnUpdate(*Scene, ecs.Entity) }
	disabler  interface{ OnDisable(*Scene, ecs.Entity) }
	destroyer interface{ OnDestroy(*Scene, ecs.Entity) }
)

// lifecycle is the resource that says how far each component with lifecycle methods has come.
// One that is awake, enabled and started, as nearly all are, has no entry.
type lifecycle struct {
	Behind   map[instance]lag `reload:"dropkeys"`
	Starting []instance       // enabled since the last tick, and never started
}

// instance is one component of one object. Type is a nil pointer, which follows the type through a rename.
type instance struct {
	Entity ecs.Entity
	Type   any
}

type lag struct{ Asleep, Disabled, Unstarted bool }

func (l *lifecycle) record(i instance, behind lag) {
	if behind == (lag{}) {
		delete(l.Behind, i)
		return
	}
	if l.Behind == nil {
		l.Behind = map[instance]lag{}
	}
	l.Behind[i] = behind
}

// behaviours is the component types that have lifecycle methods.
type behaviours struct {
	kinds    []ecs.Kind
	updaters []ecs.Kind
	byType   map[any]ecs.Kind
	touched  []ecs.Entity // whose components may be due a call
	scratch  []ecs.Kind
}

func (b *behaviours) touch(e ecs.Entity) {
	if n := len(b.touched); len(b.kinds) > 0 && (n == 0 || b.touched[n-1] != e) {
		b.touched = append(b.touched, e)
	}
}

// lifecycleMethods returns the names of the lifecycle methods that a pointer has. It panics at one of another signature.
func lifecycleMethods(pointer any) (names []string) {
	t := reflect.TypeOf(pointer)
	// The names are constants at each call, or the linker would keep every method of the program.
	check := func(m reflect.Method, exists bool) func(fits bool) {
		return func(fits bool) {
			if exists && !fits {
				name := strings.TrimPrefix(t.Elem().String(), "main.")
				panic(fmt.Sprintf("scene: %s.%s has the wrong signature for a lifecycle method; write func (c *%[1]s) %[2]s(s *scene.Scene, e ecs.Entity)", name, m.Name))
			} else if exists {
				names = append(names, m.Name)
			}
		}
	}
	check(t.MethodByName("OnAwake"))(is[awaker](pointer))
	check(t.MethodByName("OnEnable"))(is[enabler](pointer))
	check(t.MethodByName("OnStart"))(is[starter](pointer))
	check(t.MethodByName("OnUpdate"))(is[updater](pointer))
	check(t.MethodByName("OnDisable"))(is[disabler](pointer))
	check(t.MethodByName("OnDestroy"))(is[destroyer](pointer))
	return names
}

func is[I any](v any) bool {
	_, ok := v.(I)
	return ok
}

func (g *engine) adoptBehaviour(k ecs.Kind) {
	b, methods := &g.behaviours, lifecycleMethods(k.Nil())
	if is[updater](k.Nil()) && !slices.Contains(b.updaters, k) {
		b.updaters = append(b.updaters, k)
	}
	if len(methods) == 0 || slices.Equal(methods, []string{"OnUpdate"}) || slices.Contains(b.kinds, k) {
		return
	}
	if b.kinds = append(b.kinds, k); b.byType == nil {
		b.byType = map[any]ecs.Kind{}
	}
	b.byType[k.Nil()] = k
	state := ecs.Resource[lifecycle](g.world)
	k.OnAdd(func(e ecs.Entity) {
		state.record(instance{e, k.Nil()}, lag{Asleep: true, Disabled: true, Unstarted: is[starter](k.Nil())})
		b.touch(e)
	})
	k.OnRemove(func(e ecs.Entity) {
		c, i := k.Get(e), instance{e, k.Nil()}
		enabled := !state.Behind[i].Disabled
		state.record(i, lag{})
		if d, ok := c.(disabler); ok && enabled {
			d.OnDisable(g.scene, e)
		}
		if d, ok := c.(destroyer); ok {
			d.OnDestroy(g.scene, e)
		}
	})
}

// reconcileBehaviours brings the components of the touched objects into line with whether these are active.
func (g *engine) reconcileBehaviours() {
	b := &g.behaviours
	if len(b.touched) == 0 {
		return
	}
	state, touched := ecs.Resource[lifecycle](g.world), b.touched
	b.touched = nil
	var due []instance // listed first: a component that a method adds has not been announced yet
	for _, e := range touched {
		b.scratch = g.world.AppendKinds(b.scratch[:0], e)
		for _, k := range b.scratch {
			if _, tracked := b.byType[k.Nil()]; tracked {
				due = append(due, instance{e, k.Nil()})
			}
		}
	}
	for _, i := range due {
		if behind, c := state.Behind[i], b.byType[i.Type].Get(i.Entity); behind.Asleep && c != nil && g.scene.Active(i.Entity) {
			behind.Asleep = false
			state.record(i, behind)
			if a, ok := c.(awaker); ok {
				a.OnAwake(g.scene, i.Entity)
			}
		}
	}
	for _, i := range due {
		behind, c := state.Behind[i], b.byType[i.Type].Get(i.Entity)
		if c == nil || behind.Asleep || behind.Disabled != g.scene.Active(i.Entity) {
			continue
		}
		behind.Disabled = !behind.Disabled
		if state.record(i, behind); behind.Unstarted && !behind.Disabled {
			state.Starting = append(state.Starting, i)
		}
		if d, ok := c.(disabler); ok && behind.Disabled {
			d.OnDisable(g.scene, i.Entity)
		} else if e, ok := c.(enabler); ok && !behind.Disabled {
			e.OnEnable(g.scene, i.Entity)
		}
	}
}

// updateBehaviours calls OnStart and OnUpdate. What they spawn waits for both, so that it starts before it updates.
func (g *engine) updateBehaviours() {
	b, state := &g.behaviours, ecs.Resource[lifecycle](g.world)
	if len(b.updaters) == 0 && len(state.Starting) == 0 {
		return
	}
	g.world.Batch(func() {
		starting := state.Starting
		state.Starting = nil
		for _, i := range starting {
			k, tracked := b.byType[i.Type]
			if !tracked || state.Behind[i] != (lag{Unstarted: true}) {
				continue
			}
			state.record(i, lag{})
			if c, ok := k.Get(i.Entity).(starter); ok && !g.world.Doomed(i.Entity) {
				c.OnStart(g.scene, i.Entity)
			}
		}
		for _, k := range b.updaters {
			for e, c := range ecs.Each[updater](k) {
				c.OnUpdate(g.scene, e)
			}
		}
	})
}

// catchUpBehaviours fits the record to types that have gained or lost their lifecycle methods in a reload.
func (g *engine) catchUpBehaviours() {
	b, state := &g.behaviours, ecs.Resource[lifecycle](g.world)
	for i := range state.Behind {
		if k, tracked := b.byType[i.Type]; !tracked || k.Get(i.Entity) == nil {
			delete(state.Behind, i)
		}
	}
	if len(b.kinds) == 0 {
		return
	}
	for e := range ecs.Query[*ecs.Inactive](g.world) {
		for _, k := range b.kinds {
			if i := (instance{e, k.Nil()}); k.Get(e) != nil && state.Behind[i] == (lag{}) {
				state.record(i, lag{Disabled: true})
			}
		}
	}
}
