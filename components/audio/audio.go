// Package audio plays effects and music from WAV, Ogg Vorbis and MP3 files. What is playing, and how
// far it has come, is state that ticks advance; so tests can look at it, and a reload or save file carries it.
package audio

import (
	"math"
	"slices"
	"time"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [Source] and the resource [Volumes].
func Plugin(app *scene.App) {
	app.Register(Source{})
	app.Resource(Volumes{}, playing{})
	app.Add(scene.Input, advance)
	app.Add(scene.Draw, output)
}

// Sound is a file and how to play it.
type Sound struct {
	File     assets.Handle
	Volume   scene.Factor `range:"0,2"`
	Pitch    scene.Factor `range:"0.25,4"` // and so its speed
	Pan      float64      `range:"-1,1"`   // from left to right
	Position time.Duration
}

// Source plays a sound while its object is active. It stops while the scene is paused, unless it is music.
type Source struct {
	Sound
	Loop    bool
	Music   bool // it counts as that for [Volumes]
	Stopped bool // as one that does not loop is at its end, back at its start
}

// Volumes is a resource, for the player's settings.
type Volumes struct {
	All, Music, Effects scene.Factor `range:"0,1"`
}

// MaxEffects is how many effects play at once. The oldest makes way.
const MaxEffects = 64

// MaxHeard is how many sounds are heard at once: the loudest. The others play on in silence.
const MaxHeard = 256

type playing struct {
	Effects []effect
	Music   effect
	Started uint64
}

type effect struct {
	Sound
	Number uint64
}

// Play plays a sound once, to its end, whatever becomes of the scene. A file plays at most once a tick.
func Play(s *scene.Scene, sound Sound) {
	p := ecs.Resource[playing](s.World)
	if !slices.ContainsFunc(p.Effects, func(e effect) bool { return e.File == sound.File && e.Position == sound.Position }) {
		p.Started++
		p.Effects = append(slices.Delete(p.Effects, 0, max(0, len(p.Effects)+1-MaxEffects)), effect{sound, p.Started})
	}
}

// Playing reports whether [Play] or [PlayMusic] is playing a file.
func Playing(s *scene.Scene, file assets.Handle) bool {
	p := ecs.Resource[playing](s.World)
	return p.Music.File == file || slices.ContainsFunc(p.Effects, func(e effect) bool { return e.File == file })
}

// PlayMusic loops a file, through pauses and changes of scene. If that is the music already, it goes on. No file is silence.
func PlayMusic(s *scene.Scene, file assets.Handle) {
	if p := ecs.Resource[playing](s.World); p.Music.File != file {
		p.Started++
		p.Music = effect{Sound{File: file}, p.Started}
	}
}

// Music returns the sound of [PlayMusic], whose volume or position can be changed.
func Music(s *scene.Scene) *Sound { return &ecs.Resource[playing](s.World).Music.Sound }

// Length returns how long a file plays. Calling it in a Load system also spares the game a wait when that first plays.
func Length(s *scene.Scene, file assets.Handle) time.Duration { return clips.Get(s, file).Length() }

func (sound *Sound) pitch() float64 { return within(sound.Pitch.Float(), 1.0/16, 16) }

// within also makes a number of what is none.
func within(v, least, most float64) float64 {
	if math.IsNaN(v) {
		return least
	}
	return min(max(v, least), most)
}

// step lets a tick pass. The time scale does not count.
func (sound *Sound) step(s *scene.Scene, loop bool) (ended bool) {
	length := Length(s, sound.File)
	sound.Position = max(sound.Position, 0) + time.Duration(sound.pitch()*float64(time.Second)/float64(s.TickRate()))
	if loop {
		sound.Position %= max(length, 1)
	}
	return !loop && sound.Position >= length
}

func (src *Source) sounds(s *scene.Scene) bool { return !src.Stopped && (src.Music || !s.Paused()) }

func advance(s *scene.Scene) {
	p := ecs.Resource[playing](s.World)
	p.Music.step(s, true)
	for i := len(p.Effects) - 1; i >= 0; i-- {
		if p.Effects[i].step(s, false) {
			p.Effects = slices.Delete(p.Effects, i, i+1)
		}
	}
	for _, src := range ecs.Query[*Source](s.World) {
		if src.sounds(s) && src.step(s, src.Loop) {
			src.Stopped, src.Position = true, 0
		}
	}
}
