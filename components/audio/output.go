package audio

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/speaker"

	eaudio "github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/scene"
)

// playback is a scene.Local.
type playback struct {
	voices []mixer.Voice
	mixer  mixer.Mixer
	failed bool
	player any // kept, or it would be collected
}

// output runs in the Draw stage, which a game without a window does not have.
func output(s *scene.Scene) {
	sp, p, volumes := scene.Local[playback](s), ecs.Resource[playing](s.World), ecs.Resource[Volumes](s.World)
	sp.voices = sp.voices[:0]
	add := func(id uint64, sound *Sound, isMusic, loop bool) {
		volume := volumes.Effects
		if isMusic {
			volume = volumes.Music
		}
		if clip := clips.Get(s, sound.File); clip != nil {
			sp.voices = append(sp.voices, mixer.Voice{ID: id ^ sound.File.Hash(), Clip: clip, Position: max(sound.Position, 0), Loop: loop, Pitch: sound.pitch(),
				Volume: within(sound.Volume.Float()*volume.Float()*volumes.All.Float(), 0, 16), Pan: within(sound.Pan, -1, 1)})
		}
	}
	add(p.Music.Number, &p.Music.Sound, true, true)
	for i := range p.Effects {
		add(p.Effects[i].Number, &p.Effects[i].Sound, false, false)
	}
	for e, src := range ecs.Query[*Source](s.World) {
		if src.sounds(s) {
			add(1<<63|uint64(e.Slot()), &src.Sound, src.Music, src.Loop)
		}
	}
	if len(sp.voices) > MaxHeard {
		slices.SortStableFunc(sp.voices, func(a, b mixer.Voice) int { return cmp.Compare(b.Volume, a.Volume) })
		sp.voices = sp.voices[:MaxHeard]
	}
	out := scene.Local[mixer.Output](s)
	if out.Play != nil {
		out.Play(sp.voices)
		return
	}
	if sp.player == nil && !sp.failed && len(sp.voices) > 0 {
		if err := sp.open(); err != nil {
			sp.failed = true
			s.Warn(err)
		}
	}
	sp.mixer.Play(sp.voices)
}

// open shares the game's own audio context if it has one, since a process can have only one. It may need calling again.
func (sp *playback) open() error {
	own := eaudio.CurrentContext()
	if own == nil {
		ready, err := speaker.Open(mixer.Rate)
		if ready {
			sp.player = speaker.Play(&sp.mixer, mixer.Rate, 1)
		}
		return err
	}
	player, err := own.NewPlayerF32(eaudio.ResampleReaderF32(&sp.mixer, 0, mixer.Rate, own.SampleRate()))
	if err != nil {
		return fmt.Errorf("the game's sound cannot be played: %w", err)
	}
	sp.player = player
	player.SetBufferSize(speaker.Latency)
	player.Play()
	return nil
}
