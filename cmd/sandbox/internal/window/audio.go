package window

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"
)

// speaker is the sound output, which opens at the rate of the first game that plays something and cannot change.
// It uses oto directly: with Ebitengine's audio, a machine without a sound device would close the window.
type speaker struct {
	context *oto.Context
	ready   chan struct{}
	rate    int
	failed  bool
}

// open reports whether the speaker can play. It returns an error once.
func (s *speaker) open(rate int) (ok bool, err error) {
	if s.rate == 0 {
		s.rate = rate
		s.context, s.ready, err = oto.NewContext(&oto.NewContextOptions{SampleRate: rate, ChannelCount: 2, Format: oto.FormatFloat32LE})
	}
	if err == nil && !s.failed {
		select {
		case <-s.ready:
			err = s.context.Err()
			ok = err == nil
		default:
		}
	}
	if err != nil {
		s.failed = true
		return false, fmt.Errorf("the game's sound cannot be played: %w", err)
	}
	return ok, nil
}

// sounds is the players of one game.
type sounds struct {
	mu   sync.Mutex
	list []*sound
}

type sound struct {
	stream *vmhost.GuestAudioStream
	player *oto.Player // nil while silent
}

func (s *sounds) add(stream *vmhost.GuestAudioStream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = append(s.list, &sound{stream: stream})
}

// play gives each stream that the game is playing a player, and takes it back when its samples have been heard.
func (s *sounds) play(out *speaker, rate int) error {
	const bytesPerSample, latency = 8, 50 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(s.list, func(p *sound) bool { return p.player == nil && p.stream.IsClosed() })
	if len(s.list) == 0 || rate == 0 {
		return nil
	}
	if ok, err := out.open(rate); !ok {
		return err
	}
	for _, p := range s.list {
		if p.player != nil && !p.player.IsPlaying() {
			p.player = nil
		}
		if p.player == nil && p.stream.IsPlaying() {
			var samples io.Reader = p.stream
			if rate != out.rate {
				samples = audio.ResampleReaderF32(p.stream, 0, rate, out.rate)
			}
			p.player = out.context.NewPlayer(samples)
			p.player.SetBufferSize(int(latency.Seconds()*float64(out.rate)) * bytesPerSample)
			p.player.SetVolume(p.stream.Volume())
			p.player.Play()
		} else if p.player != nil {
			p.player.SetVolume(p.stream.Volume())
		}
	}
	return nil
}

func (s *sounds) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.list {
		if p.player != nil {
			p.player.Pause()
		}
	}
	s.list = nil
}
