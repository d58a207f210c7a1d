package tests

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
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

// plays listens until a steady level is played.
func (s speaker) plays(level float32) {
	s.t.Helper()
	want, _ := binary.Append(nil, binary.LittleEndian, slices.Repeat([]float32{level}, 16))
	_ = s.pipe.SetReadDeadline(time.Now().Add(40 * time.Second)) // which a pipe supports
	for heard := make([]byte, 4096); !bytes.Contains(heard, want); {
		if _, err := s.pipe.Read(heard); err != nil {
			s.t.Fatalf("%v was never played: %v", level, err)
		}
	}
}

func TestSoundPassesThrough(t *testing.T) {
	const source = `
type tone struct{}
func (tone) Read(p []byte) (int, error) {
	for i := range p { p[i] = byte(math.Float32bits(0.25) >> (i % 4 * 8)) }
	return len(p), nil
}
//molt:skip
var player *audio.Player
func setup(app *scene.App) {
	app.Add(scene.Load, func(*scene.Scene) { player, _ = audio.NewContext(48000).NewPlayerF32(tone{}); player.Play() })
}
func show(s *scene.Scene) string { return "" }
`
	m := write(t, source)
	d, speaker := newDisplay(t), newSpeaker(t, m)
	g := attach(t, m, source, append(d.Env, speaker.Env...)).gets(wire.EventReady)
	speaker.plays(0.25)
	g.swap(append(unrelated, "0.25", "0.5")...)
	speaker.plays(0.5)
}
