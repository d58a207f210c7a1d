package window

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/molt-engine/molt/internal/speaker"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"

	"github.com/molt-engine/molt/internal/mixer"
)

// output is the window's sound.
type output struct {
	failed bool
	mixer  mixer.Mixer // of what package audio plays
	wanted atomic.Bool
	mixing *oto.Player
}

// open reports whether the speaker can play. It returns an error once.
func (o *output) open(rate int) (ready bool, err error) {
	if !o.failed {
		ready, err = speaker.Open(rate)
		o.failed = err != nil
	}
	return ready, err
}

// mix starts to play the mixer, once that has had a voice.
func (o *output) mix() error {
	if o.mixing != nil || !o.wanted.Load() {
		return nil
	}
	ready, err := o.open(mixer.Rate)
	if ready {
		o.mixing = speaker.Play(&o.mixer, mixer.Rate, 1)
	}
	return err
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
func (s *sounds) play(out *output, rate int) error {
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
			p.player = speaker.Play(p.stream, rate, p.stream.Volume())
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
