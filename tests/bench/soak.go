package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/bench/measure"
	"github.com/molt-engine/molt/tests/internal/drive"
)

// ledger ends the game if its state is ever not what its ticks must have made it.
const ledger = `package main

import (
	"fmt"
	"os"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

type Ledger struct {
	Ticks int
	Notes []string
	Spare0 int
}

var ticks int

func audit(s *scene.Scene) {
	if ticks++; s.Tick() == 1 {
		s.World.SpawnBatch(make([]ecs.Entity, 1000), Ledger{})
	}
	rows := 0
	for _, l := range ecs.Query[*Ledger](s.World) {
		if l.Ticks != s.Tick()-1 || l.Ticks > 0 && l.Notes[0] != fmt.Sprint(l.Ticks) {
			os.Exit(66)
		}
		l.Ticks, l.Notes, rows = s.Tick(), append(l.Notes[:0], fmt.Sprint(s.Tick())), rows+1
	}
	if rows != 1000 || ticks != s.Tick() {
		os.Exit(66)
	}
	*scene.Local[int64](s) = 0 // edited
}
`

// soak makes 1,000 saves of every kind to a game in a window, and compares the last hundred with the second.
func soak(b *bench) {
	const saves, batch = 1000, 100
	e := programIn(b, drive.NewDisplay(b), "sprites")
	e.Write("ledger.go", ledger)
	e.Write("a.scene.yaml", "objects: [{components: {Unused: {x: 0}}}]")
	e.Edit("main.go", "Unused{})\n\tapp", "Unused{}, Ledger{})\n\tapp.Open(`a.scene.yaml`)\n\tapp", "Update, move", "Update, move, audit")
	sandbox := b.sandbox()
	s := e.Start(sandbox, e.display.Env, "-json")
	last, random := s.Expect(wire.EventReady), rand.New(rand.NewPCG(1, 1))
	expect := func(kinds ...string) {
		r := s.Next()
		if !strings.Contains(strings.Join(kinds, " "), r.Event.Event) || strings.Contains(r.Message, "status 66") {
			b.Fatalf("want %s, got %s: %s\n%s", kinds, r.Event.Event, r.Message, r.Stack)
		} else if r.Pid != 0 {
			last = r
		}
	}
	edits, spares := 0, 0
	editBody := func(also ...string) {
		edits++
		e.Edit("ledger.go", append(also, fmt.Sprintf("= %d // edited", edits-1), fmt.Sprintf("= %d // edited", edits))...)
	}
	editBody() // a game that is killed before its first checkpoint starts afresh
	expect(wire.EventPatched)
	var samples []sample
	var swaps []nanoseconds
	for i := 1; i <= saves; i++ {
		switch random.IntN(12) {
		case 0, 1, 2:
			editBody()
			expect(wire.EventPatched)
		case 3, 4, 5:
			spares++
			e.Edit("ledger.go", fmt.Sprint("Spare", spares-1, " int"), fmt.Sprint("Spare", spares, " int"))
			expect(wire.EventReloaded)
			swaps = append(swaps, nanoseconds(last.Ms*1e6))
		case 6, 7:
			e.Write("a.scene.yaml", fmt.Sprintf("objects: [{components: {Unused: {x: %d}}}]", i))
			expect(wire.EventScene)
		case 8:
			e.shown.R = e.shown.R%200 + 1
			e.Write("sheet.png", square(256, e.shown))
			expect(wire.EventAsset)
		case 9:
			editBody("func audit", "fun audit")
			expect(wire.EventBuildFailed)
			editBody("fun audit", "func audit")
			expect(wire.EventPatched)
		case 10:
			editBody("rows != 1000 ||", "[]bool{}[rows] ||")
			expect(wire.EventCrashed)
			editBody("[]bool{}[rows] ||", "rows != 1000 ||")
			expect(wire.EventPatched)
		default:
			process, _ := os.FindProcess(last.Pid)
			b.must(process.Kill())
			expect(wire.EventCrashed)
			editBody()
			expect(wire.EventReloaded)
		}
		if i%batch == 0 {
			time.Sleep(2 * time.Second) // for the work in the background to end
			samples, swaps = append(samples, sample{b.usageOf(s.Cmd.Process.Pid, last.Pid), sizeOf(s.Temp), e.imageMemory(sandbox), measure.Median(swaps)}), nil
			if os.Getenv("PHASES") != "" {
				fmt.Fprintln(os.Stderr, i, "saves: the sandbox has", b.usageOf(s.Cmd.Process.Pid).memory, "and the game", b.usageOf(last.Pid).memory)
			}
		}
	}
	e.awaitScreen()
	early, late := samples[1], samples[len(samples)-1]
	within("After 1,000 mixed saves: a layout edit", late.swap, "after 200", early.swap, 1.25)
	within("Memory", late.memory, "after 200", early.memory, 1.25)
	within("Images on the graphics card", late.images, "after 200", early.images, 1.25)
	within("Disk", late.disk, "after 200", early.disk, 1.25)
	within("Descriptors", late.descriptors, "after 200", early.descriptors, 1.1)
	within("Processes", late.children, "after 200", early.children, 1)
}

func (e *editor) imageMemory(sandbox string) megabytes {
	var a wire.Answer
	out, err := exec.Command(sandbox, "ctl", "-C", e.Dir, "status").Output()
	e.must(errors.Join(err, json.Unmarshal(out, &a)))
	return megabytes(a.Status.ImageBytes) / 1e6
}

type sample struct {
	usage
	disk, images megabytes
	swap         nanoseconds
}
