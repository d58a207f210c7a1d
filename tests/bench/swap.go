package main

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/scenestate"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/tests/bench/measure"
	"github.com/molt-engine/molt/tests/internal/drive"
)

type Label struct {
	Text string
	Path []int32
}

const crowd = `package main

import (
	"fmt"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

type Position struct{ X, Y float64 }
type Velocity struct{ X, Y float64 }
type Label struct {
	Text string
	Path []int32
}

var _ [0]int

func Game(app *scene.App) {
	app.Register(Position{}, Velocity{}, Label{})
	app.Add(scene.Start, func(s *scene.Scene) {
		all := make([]ecs.Entity, %d)
		s.World.SpawnBatch(all, Position{}, Velocity{})
		for i, e := range all {
			ecs.Set(s.World, e, Position{X: float64(i) / 3, Y: float64(i) / 7})
			ecs.Set(s.World, e, Velocity{X: float64(i) / 11, Y: float64(i) / 13})
		}
		for i := range %d {
			s.Spawn(Label{fmt.Sprint("label ", i), []int32{1, 2, int32(i)}})
		}
	})
}

func main() { molt.Run(Game) }
`

func swaps(b *bench) {
	sandbox := b.sandbox()
	// pause returns the median time for which no game ran, while the fields of one column changed places.
	pause := func(plain, labels int) nanoseconds {
		m := drive.NewModule(b)
		m.Write("main.go", fmt.Sprintf(crowd, plain, labels))
		s := m.Start(sandbox, nil, "-headless", "-json")
		defer s.Stop()
		s.Expect(wire.EventReady)
		var times []nanoseconds
		for order := [2]string{"X, Y", "Y, X"}; len(times) < 9; order[0], order[1] = order[1], order[0] {
			m.Edit("main.go", "Velocity struct{ "+order[0], "Velocity struct{ "+order[1])
			times = append(times, nanoseconds(s.Expect(wire.EventReloaded).PauseMs*1e6))
		}
		return measure.Median(times)
	}
	const million = 1_000_000
	positions, velocities, labels := make([]Position, million), make([]Velocity, million), make([]Label, million/10)
	for i := range positions {
		positions[i], velocities[i] = Position{float64(i) / 3, float64(i) / 7}, Velocity{float64(i) / 11, float64(i) / 13}
	}
	for i := range labels {
		labels[i] = Label{fmt.Sprint("label ", i), []int32{1, 2, int32(i)}}
	}
	large, byGob := pause(million, 0), gobTrip(b, positions)+gobTrip(b, velocities)
	faster("Pause of a swap, 1M entities of 32 bytes, one column remapped", large, "gob", byGob, 5)
	faster("The same, beside 1,000 rows of strings and slices", pause(million, 1000), "gob", byGob, 5)
	within("The same, for 1,000 entities of the million", large/1000, "of 100,000", pause(million/10, 0)/100, 1.5)
	faster("Pause of a swap, 100,000 rows of a string and a slice", pause(0, len(labels)), "gob", gobTrip(b, labels), 2)
	checkpoints(b)
}

// gobTrip returns the time to encode a column and decode it into a new one, with a warm encoder, decoder and buffer.
func gobTrip[T any](b *bench, column []T) nanoseconds {
	var buffer bytes.Buffer
	encoder, decoder := gob.NewEncoder(&buffer), gob.NewDecoder(&buffer)
	return race(1, func() {
		var decoded []T
		b.must(encoder.Encode(column))
		b.must(decoder.Decode(&decoded))
	})[0]
}

func checkpoints(b *bench) {
	const ticksBetween = 54
	s := newScene(func(app *scene.App) {
		app.Register(Position{}, Velocity{})
		app.Add(scene.Update, func(s *scene.Scene) { moveTwo(s.World) })
	})
	s.World.SpawnBatch(make([]ecs.Entity, 100_000), Position{}, Velocity{1, 1})
	process, buffer := snapshot.New(scenestate.Config(s.Runner())), []byte(nil)
	t := race(1, func() {
		var err error
		buffer, err = process.Checkpoint(buffer)
		b.must(err)
	}, func() { s.Step(ticksBetween) })
	share := float64(100 * t[0] / t[1])
	row("A checkpoint of 100,000 entities", t[0], fmt.Sprint("the ticks between two, of one system, ", t[1]), fmt.Sprintf("%.1f%%", share), "5%", share < 5)
}
