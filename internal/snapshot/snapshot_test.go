package snapshot_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/internal/value"
	"github.com/molt-engine/molt/reload"
	"github.com/molt-engine/molt/reload/manifest"
)

type link struct {
	N    int
	Next *link
}

type chain struct{ Head *link }

func TestMillionNodeList(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const length = 1_000_000
	var head *link
	for i := range length {
		head = &link{i, head}
	}
	old, next := ecs.NewWorld(), ecs.NewWorld()
	old.Register(chain{})
	next.Register(chain{})
	e := old.Spawn(chain{head})
	data, err := snapshot.New(snapshot.Config{World: old}).Handover(nil)
	if err == nil {
		_, err = snapshot.New(snapshot.Config{World: next}).Restore(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	want := length - 1
	for at := ecs.Get[chain](next, e).Head; at != nil && at.N == want; at = at.Next {
		want--
	}
	if want != -1 {
		t.Errorf("the list is wrong at %d", want)
	}
}

type rich struct {
	Text   string
	List   []link
	Inner  *int
	Table  map[any][]string
	Any    any
	When   time.Time
	Func   func(string) string
	Grid   [2][]int8
	Target ecs.Entity
}

func (r *rich) BeforeReload(state reload.State) { state["text"] = r.Text }
func (r *rich) AfterReload(reload.State)        {}

type reshaped struct {
	Grid   [][2]int16
	List   [1]link
	Table  map[any][]string
	Any    any
	Target struct{ index uint8 }
}

func richWorld(component any) *snapshot.Process {
	w := ecs.NewWorld()
	w.Register(component, marker{})
	w.RegisterResource(chain{})
	w.RegisterEvent(link{})
	c := snapshot.Config{World: w}
	if _, same := component.(rich); !same {
		c.Renamed = map[string]reflect.Type{"rich": reflect.TypeOf(component)}
	}
	return snapshot.New(c)
}

func sample(t testing.TB) []byte {
	p := richWorld(rich{})
	list := []link{{1, nil}, {2, nil}}
	list[0].Next, ecs.Resource[chain](p.World).Head = &list[1], &list[0]
	p.World.Destroy(p.World.Spawn(marker{1}))
	p.World.Spawn(marker{2}, rich{"text", list, &list[1].N, map[any][]string{1: {"a"}, "k": nil, link{}: {}}, &list[0], time.Unix(5, 0), strings.ToUpper, [2][]int8{{1, 2, 3}}, p.World.Spawn()})
	p.World.Destroy(p.World.Spawn())
	ecs.Send(p.World, link{3, &list[0]})
	data, err := p.Handover(nil)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// restoreAnything fails the test unless data gives an error or a world that can be saved again, with modest memory.
func restoreAnything(t *testing.T, data []byte) (err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, component := range []any{rich{}, reshaped{}} {
		p := richWorld(component)
		if _, err = p.Restore(data); err == nil {
			if _, err := p.Checkpoint(nil); err != nil {
				t.Errorf("what was restored cannot be saved: %v", err)
			}
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > uint64(64<<20+1000*len(data)) {
		t.Errorf("%d bytes of input took %d of memory", len(data), after.TotalAlloc-before.TotalAlloc)
	}
	return err
}

func FuzzRestore(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, data []byte) { _ = restoreAnything(t, data) })
}

func TestDamagedSnapshots(t *testing.T) {
	data, random := sample(t), rand.New(rand.NewPCG(1, 2))
	if err := restoreAnything(t, data); err != nil {
		t.Fatal(err)
	}
	for end := 0; end < len(data); end += 97 {
		if restoreAnything(t, data[:end]) == nil {
			t.Errorf("a snapshot cut to %d of %d bytes gave no error", end, len(data))
		}
	}
	for i := 0; i < len(data); i += 1 + random.IntN(8) {
		damaged := slices.Clone(data)
		damaged[i] = []byte{data[i] + 1, data[i] - 1, 0xff, byte(random.Int())}[random.IntN(4)]
		_ = restoreAnything(t, damaged)
	}
}

type guarded struct {
	sync.Mutex
	Seen map[int]int
}

// Reading the map would be fatal, or a race.
func TestCheckpointDoesNotReadPastAHeldLock(t *testing.T) {
	w := ecs.NewWorld()
	w.RegisterResource(guarded{})
	shared, stop := ecs.Resource[guarded](w), make(chan struct{})
	shared.Seen = map[int]int{}
	shared.Lock()
	var writer sync.WaitGroup
	defer writer.Wait()
	defer close(stop)
	writer.Go(func() {
		for i := 0; ; i++ {
			select {
			case <-stop:
				return
			default:
				shared.Seen[i%1000]++
			}
		}
	})
	process := snapshot.New(snapshot.Config{World: w, Facts: manifest.Facts{Concurrent: true}})
	for range 20 {
		if _, err := process.Checkpoint(nil); !errors.Is(err, value.ErrBusy) {
			t.Fatalf("got %v, want ErrBusy", err)
		}
	}
}
