package timer_test

import (
	"fmt"
	"time"

	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func ExampleTimer() {
	s := scene.NewRunner(scene.Options{}, timer.Plugin).Scene()
	s.Spawn(timer.Timer{Name: "wave", After: time.Second})

	s.Step(61) // an event is read in the tick after it is sent
	fmt.Println(ecs.Events[timer.Rang](s.World)[0].Name)
	// Output: wave
}
