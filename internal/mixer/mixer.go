// Package mixer turns the list of what a scene is playing into samples. In the sandbox it
// runs in the host, so that sound goes on through a swap; in a shipped game it runs in the game.
package mixer

import (
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math"
	"slices"
	"sync"
	"time"
)

// Rate is the number of frames a second that a Mixer gives.
const Rate = 48000

// Clip is a sound: its rate and its checksum as uint32s, and then frames of two int16s, all little-endian.
type Clip []byte

var le = binary.LittleEndian

// NewClip returns the clip of some frames.
func NewClip(rate int, frames []byte) Clip {
	c := le.AppendUint32(make([]byte, 0, header+len(frames)), uint32(rate))
	return append(le.AppendUint32(c, crc32.ChecksumIEEE(frames)), frames[:len(frames)&^3]...)
}

const header = 8

// Header returns the part of a clip that tells it from others.
func (c Clip) Header() Clip { return c[:header] }

// Name returns the header as a word.
func (c Clip) Name() string { return hex.EncodeToString(c.Header()) }

func (c Clip) rate() float64 { return float64(le.Uint32(c)) }
func (c Clip) frames() int   { return (len(c) - header) / 4 }

// Length returns how long a clip is, which is zero for nil.
func (c Clip) Length() time.Duration {
	if c == nil {
		return 0
	}
	return time.Duration(float64(c.frames()) / c.rate() * float64(time.Second))
}

// Voice is one sound that is playing.
type Voice struct {
	ID            uint64
	Clip          Clip
	Position      time.Duration
	Volume, Pitch float64
	Pan           float64
	Loop          bool
}

// Output is a scene.Local, in which the sandbox puts where voices go.
type Output struct{ Play func([]Voice) }

// Mixer is an endless reader of frames of two float32s. Any goroutine may call its methods.
type Mixer struct {
	mu      sync.Mutex
	playing []*playing
	sums    []float32
}

type playing struct {
	Voice
	at     float64 // in the clip's frames
	gain   float64
	listed bool
}

// Play says what is playing now. The mixer keeps its own time, unless a voice's position jumps.
func (m *Mixer) Play(voices []Voice) {
	const jump, fresh = 300 * time.Millisecond, 60 * time.Millisecond
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.playing {
		p.listed = false
	}
	for _, v := range voices {
		if len(v.Clip) <= header {
			continue
		}
		i := slices.IndexFunc(m.playing, func(p *playing) bool {
			step := v.Position - p.Position
			if step < 0 && v.Loop {
				step += v.Clip.Length()
			}
			return p.ID == v.ID && step >= 0 && step < jump && len(p.Clip) == len(v.Clip)
		})
		if i < 0 {
			p := &playing{at: v.Position.Seconds() * v.Clip.rate()}
			if v.Position < fresh { // it keeps its attack, rather than fading in
				p.at, p.gain = 0, v.Volume
			}
			i, m.playing = len(m.playing), append(m.playing, p)
		}
		m.playing[i].Voice, m.playing[i].listed = v, true
	}
	// One that has left the list in its last moments plays to its end.
	for _, p := range m.playing {
		if !p.listed && (p.Loop || p.Clip.Length()-p.Position > fresh) {
			p.Volume = 0
		}
	}
	m.playing = slices.DeleteFunc(m.playing, func(p *playing) bool { return !p.listed && (p.gain == 0 || p.ended()) })
	const mostFading = 256 // which only a machine without sound reaches
	if excess := len(m.playing) - len(voices) - mostFading; excess > 0 {
		m.playing = slices.DeleteFunc(m.playing, func(p *playing) bool { return !p.listed })
	}
}

func (p *playing) ended() bool { return !p.Loop && p.at >= float64(p.Clip.frames()) }

// Read fills out with whole frames, and never fails.
func (m *Mixer) Read(out []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sums = append(m.sums[:0], make([]float32, len(out)/8*2)...)
	for _, p := range m.playing {
		p.addTo(m.sums)
	}
	for i, sum := range m.sums {
		le.PutUint32(out[4*i:], math.Float32bits(min(max(sum, -1), 1)))
	}
	return 4 * len(m.sums), nil
}

func (p *playing) addTo(sums []float32) {
	const fade = 1 / (0.01 * Rate) // a frame's step, which avoids clicks
	frames, step := p.Clip.frames(), p.Clip.rate()/Rate*p.Pitch
	sides := [2]float64{min(1, 1-p.Pan) / (1 << 15), min(1, 1+p.Pan) / (1 << 15)}
	for i := 0; i < len(sums) && !p.ended(); i += 2 {
		if p.at >= float64(frames) {
			p.at = math.Mod(p.at, float64(frames))
		}
		p.gain += min(max(p.Volume-p.gain, -fade), fade)
		frame := int(p.at)
		next := frame + 1
		if next == frames {
			if next = frame; p.Loop {
				next = 0
			}
		}
		for side, scale := range sides {
			a, b := float64(int16(le.Uint16(p.Clip[header+4*frame+2*side:]))), float64(int16(le.Uint16(p.Clip[header+4*next+2*side:])))
			sums[i+side] += float32((a + (b-a)*(p.at-float64(frame))) * scale * p.gain)
		}
		p.at += step
	}
}
