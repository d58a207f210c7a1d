package ecs_test

import (
	"fmt"

	"github.com/molt-engine/molt/ecs"
)

func ExampleQuery() {
	type Position struct{ X float64 }
	type Velocity struct{ X float64 }
	type mover struct {
		At *Position
		V  *Velocity
	}
	w := ecs.NewWorld()
	w.Register(Position{}, Velocity{})
	w.Spawn(Position{1}, Velocity{2})
	for e, m := range ecs.Query[mover](w) {
		m.At.X += m.V.X
		fmt.Println(e, m.At.X)
	}
	// Output: #1 3
}

type Health struct{ HP int }

func ExampleGet() {
	w := ecs.NewWorld()
	w.Register(Health{})
	e := w.Spawn(Health{HP: 10})

	ecs.Get[Health](w, e).HP -= 3
	fmt.Println(ecs.Get[Health](w, e))
	w.Destroy(e)
	fmt.Println(ecs.Get[Health](w, e))
	// Output:
	// &{7}
	// <nil>
}

func ExampleSet() {
	type Burning struct{}
	w := ecs.NewWorld()
	w.Register(Health{}, Burning{})
	w.Spawn(Health{})

	for e := range ecs.Query[*Health](w) {
		ecs.Set(w, e, Burning{})
		fmt.Println(ecs.Has[Burning](w, e), ecs.Count[*Burning](w)) // queries see it when this one has ended
	}
	fmt.Println(ecs.Count[*Burning](w))
	// Output:
	// true 0
	// 1
}

func ExampleChunks() {
	w := ecs.NewWorld()
	w.Register(Health{})
	w.SpawnBatch(make([]ecs.Entity, 3), Health{HP: 5})

	for c := range ecs.Chunks[*Health](w) {
		fmt.Println(c.Entities(), ecs.Column[Health](c))
	}
	// Output: [#1 #2 #3] [{5} {5} {5}]
}

func ExampleOnRemove() {
	w := ecs.NewWorld()
	w.Register(Health{})
	ecs.OnRemove(w, func(e ecs.Entity, h *Health) { fmt.Println(e, "had", h.HP) })

	w.Destroy(w.Spawn(Health{HP: 2}))
	// Output: #1 had 2
}

func ExampleResource() {
	type Score int
	w := ecs.NewWorld()
	w.RegisterResource(Score(100))

	*ecs.Resource[Score](w) += 5
	fmt.Println(*ecs.Resource[Score](w))
	// Output: 105
}

func ExampleSend() {
	type Scored struct{ Points int }
	w := ecs.NewWorld()
	w.RegisterEvent(Scored{})

	ecs.Send(w, Scored{Points: 3})
	fmt.Println(ecs.Events[Scored](w))
	w.DeliverEvents() // as a scene does at the start of a tick
	fmt.Println(ecs.Events[Scored](w))
	// Output:
	// []
	// [{3}]
}
