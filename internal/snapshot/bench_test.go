package snapshot

import (
	"fmt"
	"testing"

	"github.com/molt-engine/molt/ecs"
)

func BenchmarkStringsAndSlices(b *testing.B) {
	type Label struct {
		Text string
		Path []int32
	}
	process := func() *Process {
		w := ecs.NewWorld()
		w.Register(Label{})
		return New(Config{World: w})
	}
	old := process()
	for i := range 100_000 {
		old.World.Spawn(Label{fmt.Sprint("label ", i), []int32{1, 2, int32(i)}})
	}
	data, _ := old.Checkpoint(nil)
	b.Run("take", func(b *testing.B) {
		for b.Loop() {
			data, _ = old.Checkpoint(data)
		}
	})
	b.Run("restore", func(b *testing.B) {
		for b.Loop() {
			if _, err := process().Restore(data); err != nil {
				b.Fatal(err)
			}
		}
	})
}
