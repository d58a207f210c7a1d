package audio

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
	eaudio "github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/scene"
)

// speaker is a scene.Local.
type speaker struct {
	voices []mixer.Voice
	mixer  mixer.Mixer
	player any // kept, or it would be collected
}

// output runs in the Draw stage, which a game without a window does not have.
func output(s *scene.Scene) {
	sp, p, volumes := scene.Local[speaker](s), ecs.Resource[playing](s.World), ecs.Resource[Volumes](s.World)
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
	if out.Play == nil && len(sp.voices) > 0 {
		out.Play = sp.mixer.Play
		if err := sp.open(); err != nil {
			s.Warn(fmt.Errorf("the game's sound cannot be played: %w", err))
		}
	}
	if out.Play != nil {
		out.Play(sp.voices)
	}
}

// open shares the game's own audio context if it has one, since a process can have only one.
// Else it keeps clear of Ebitengine's, with which a machine without sound would end the game.
func (sp *speaker) open() error {
	const latency = 50 * time.Millisecond
	if own := eaudio.CurrentContext(); own != nil {
		player, err := own.NewPlayerF32(eaudio.ResampleReaderF32(&sp.mixer, 0, mixer.Rate, own.SampleRate()))
		if sp.player = player; err == nil {
			player.SetBufferSize(latency)
			player.Play()
		}
		return err
	}
	context, err := device()
	if err == nil {
		player := context.NewPlayer(&sp.mixer)
		player.SetBufferSize(int(latency.Seconds()*mixer.Rate) * 8)
		player.Play()
		sp.player = player
	}
	return err
}

// device is shared by the scenes of a process, which can open it only once.
var device = sync.OnceValues(func() (*oto.Context, error) {
	context, _, err := oto.NewContext(&oto.NewContextOptions{SampleRate: mixer.Rate, ChannelCount: 2, Format: oto.FormatFloat32LE})
	return context, err
})
