package tests

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

// speaker is a sound device whose stereo float32 samples come out of a pipe, as fast as they are read.
type speaker struct {
	Env  []string
	t    *testing.T
	pipe *os.File
}

func newSpeaker(t *testing.T, m drive.Module) speaker {
	s, path := speaker{Env: []string{"ALSA_CONFIG_PATH=" + m.Path("../alsa.conf"), "PULSE_SERVER=unix:" + m.Path("../none")}, t: t}, m.Path("../heard")
	m.Write("../alsa.conf", fmt.Sprintf("pcm.default { type file; file %q; format raw; slave.pcm { type null } }\n", path))
	err := syscall.Mkfifo(path, 0o600)
	if err == nil {
		s.pipe, err = os.OpenFile(path, os.O_RDWR, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.pipe.Close() })
	return s
}

func TestSoundPassesThrough(t *testing.T) {
	const source = `; import raw "github.com/hajimehoshi/ebiten/v2/audio"
type tone struct{}
func (tone) Read(p []byte) (int, error) {
	for i := range p { p[i] = byte(math.Float32bits(0.25) >> (i % 4 * 8)) }
	return len(p), nil
}
//molt:skip
var player *raw.Player
func setup(app *scene.App) {
	app.Add(scene.Load, func(*scene.Scene) { player, _ = raw.NewContext(48000).NewPlayerF32(tone{}); player.Play() })
}
func show(s *scene.Scene) string { return "" }
`
	m := write(t, source)
	d, speaker := newDisplay(t), newSpeaker(t, m)
	g := attach(t, m, source, append(d.Env, speaker.Env...)).gets(wire.EventReady)
	speaker.until(0.25)
	g.swap(append(unrelated, "0.25", "0.5")...)
	speaker.until(0.5)
}

// wav returns a mono file of levels that last as long each.
func wav(each time.Duration, levels ...float32) string {
	const rate = 8000
	var samples []int16
	for _, level := range levels {
		samples = append(samples, slices.Repeat([]int16{int16(level * (1 << 15))}, int(each.Seconds()*rate))...)
	}
	file := []byte("RIFF")
	for _, part := range []any{uint32(36 + 2*len(samples)), []byte("WAVEfmt "), []uint32{16, 1<<16 | 1, rate, 2 * rate, 16<<16 | 2}, []byte("data"), uint32(2 * len(samples)), samples} {
		file, _ = binary.Append(file, binary.LittleEndian, part)
	}
	return string(file)
}

// until returns the levels that are played before one is, each once. They must last.
func (s speaker) until(last float32) (levels []float32) {
	s.t.Helper()
	_ = s.pipe.SetReadDeadline(time.Now().Add(40 * time.Second))
	for samples := make([]float32, 64); ; {
		if err := binary.Read(s.pipe, binary.LittleEndian, samples); err != nil {
			s.t.Fatalf("%v was never played, only %v: %v", last, levels, err)
		} else if slices.Min(samples) != slices.Max(samples) || samples[0] == 0 { // this device outruns any player
			continue
		} else if samples[0] == last {
			return slices.Compact(levels)
		}
		levels = slices.Compact(append(levels, samples[0]))
	}
}

func TestMusicGoesOnThroughASwap(t *testing.T) {
	const source = `
func setup(app *scene.App) {
	app.Use(audio.Plugin)
	app.Add(scene.Start, func(s *scene.Scene) { audio.PlayMusic(s, assets.Path("music.wav")) })
}
func show(s *scene.Scene) string { return "" }
`
	m := write(t, source, "music.wav", wav(10*time.Second, 0.125, 0.25, 0.5, 0.75))
	d, speaker := newDisplay(t), newSpeaker(t, m)
	g := attach(t, m, source, append(d.Env, speaker.Env...)).gets(wire.EventReady)
	speaker.until(0.25)
	g.swap(unrelated...).warns()
	if heard := speaker.until(0.75); !slices.Equal(heard, []float32{0.25, 0.5}) {
		t.Errorf("after the swap, the levels are %v", heard)
	}
	g.Write("music.wav", wav(time.Second, -0.5))
	g.gets(wire.EventAsset)
	speaker.until(-0.5)

	execute(t, m.Dir, nil, "go", "build", "-o", "../shipped").succeeds()
	m.Write("music.wav", wav(time.Second, -0.25))
	g.Stop()
	shipped := exec.CommandContext(t.Context(), m.Path("../shipped"))
	if shipped.Dir, shipped.Env = m.Dir, slices.Concat(os.Environ(), d.Env, speaker.Env); shipped.Start() != nil {
		t.Fatal("the shipped game does not start")
	}
	t.Cleanup(func() { _ = shipped.Wait() })
	speaker.until(-0.25)
}
