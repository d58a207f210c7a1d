package window

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"

	"github.com/molt-engine/molt/internal/mixer"
)

// speaker is the sound output, which opens at the rate of the first game that plays something and cannot change.
// It uses oto directly: with Ebitengine's audio, a machine without a sound device would close the window.
type speaker struct {
	context *oto.Context
	ready   chan struct{}
	rate    int
	failed  bool

	mixer  mixer.Mixer // of what package audio plays
	wanted atomic.Bool
	mixing *oto.Player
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

// mix starts to play the mixer, once that has had a voice.
func (s *speaker) mix() error {
	if s.mixing != nil || !s.wanted.Load() {
		return nil
	}
	ok, err := s.open(mixer.Rate)
	if ok {
		s.mixing = s.play(&s.mixer, mixer.Rate, 1)
	}
	return err
}

func (s *speaker) play(samples io.Reader, rate int, volume float64) *oto.Player {
	const bytesPerSample, latency = 8, 50 * time.Millisecond
	if rate != s.rate {
		samples = audio.ResampleReaderF32(samples, 0, rate, s.rate)
	}
	player := s.context.NewPlayer(samples)
	player.SetBufferSize(int(latency.Seconds()*float64(s.rate)) * bytesPerSample)
	player.SetVolume(volume)
	player.Play()
	return player
}

// sounds is Ebitengine's players of one game.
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
			p.player = out.play(p.stream, rate, p.stream.Volume())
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
