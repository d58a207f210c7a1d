package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

const rate = 22050

// track is mono samples from -1 to 1.
type track []float64

type wave func(phase float64) float64

func sine(phase float64) float64     { return math.Sin(2 * math.Pi * phase) }
func triangle(phase float64) float64 { return 4*math.Abs(phase-math.Round(phase)) - 1 }
func reed(phase float64) float64     { return (sine(phase) + sine(2*phase)/2 + sine(3*phase)/3) / 1.5 }
func noise(phase float64) float64    { return 2*rand.New(rand.NewPCG(uint64(phase), 7)).Float64() - 1 }

func newTrack(seconds float64) track { return make(track, int(seconds*rate)) }

// add plays a note that glides between two pitches and dies away. What passes the end comes in at the start, so music loops.
func (t track) add(w wave, start, seconds, fromHz, toHz, volume float64) track {
	phase, samples := 0.0, int(seconds*rate)
	for i := range samples {
		share := float64(i) / float64(samples)
		phase += fromHz * math.Pow(toHz/fromHz, share) / rate
		t[(int(start*rate)+i)%len(t)] += w(phase) * volume * min(1, float64(i)/60) * (1 - share) * (1 - share)
	}
	return t
}

func blip(w wave, seconds, fromHz, toHz, volume float64) track {
	return newTrack(seconds).add(w, 0, seconds, fromHz, toHz, volume)
}

func hertz(note int) float64 { return 440 * math.Exp2(float64(note-69)/12) }

func (t track) note(w wave, start, seconds float64, note int, volume float64) track {
	return t.add(w, start, seconds, hertz(note), hertz(note), volume)
}

func chime(gap float64, notes ...int) track {
	t := newTrack(gap*float64(len(notes)) + 0.3)
	for i, n := range notes {
		t.note(triangle, gap*float64(i), 0.3, n, 0.3)
	}
	return t
}

// music is a bar for each chord, with a tune of eighths over them, in which 0 is a rest.
func music(beat, drums float64, chords [][3]int, tune []int) track {
	t := newTrack(4 * beat * float64(len(chords)))
	for step := range 8 * len(chords) {
		at, chord := float64(step)*beat/2, chords[step/8]
		t.note(triangle, at, beat, chord[[]int{0, 1, 2, 1}[step%4]], 0.07)
		if step%4 == 0 || drums > 0.5 {
			t.note(reed, at, 1.5*beat, chord[0]-24, 0.12)
		}
		if n := tune[step%len(tune)]; n != 0 {
			t.note(sine, at, 2*beat, n, 0.13).note(sine, at+0.75*beat, 2*beat, n, 0.04)
		}
		if t.add(noise, at, 0.04, 9000, 9000, 0.04*drums); step%2 == 0 {
			t.add(sine, at, 0.14, 130, 40, 0.3*drums)
		}
	}
	return t
}

func allSounds() map[string]map[string]track {
	click, light, hurt := blip(triangle, 0.06, 900, 700, 0.3), chime(0.08, 72, 76, 79, 84), blip(reed, 0.25, 330, 80, 0.4)
	minor, sixth, third, seventh := [3]int{57, 60, 64}, [3]int{53, 57, 60}, [3]int{60, 64, 67}, [3]int{55, 59, 62}
	return map[string]map[string]track{
		"ember": {"click": click, "light": light, "hurt": hurt, "gem": chime(0.05, 83, 88), "jump": blip(triangle, 0.16, 260, 620, 0.3), "stomp": blip(sine, 0.16, 420, 70, 0.6),
			"music": music(0.55, 0.3, [][3]int{minor, sixth, third, seventh, minor, sixth, seventh, minor}, []int{
				76, 0, 0, 72, 69, 0, 72, 0, 77, 0, 76, 0, 72, 0, 0, 0, 76, 0, 79, 0, 76, 0, 72, 0, 74, 0, 0, 71, 67, 0, 0, 0,
				69, 0, 72, 76, 81, 0, 79, 0, 77, 0, 0, 76, 72, 0, 0, 0, 74, 0, 76, 0, 71, 0, 67, 0, 69, 0, 0, 0, 0, 0, 0, 0})},
		"nova": {"click": click, "light": light, "hurt": hurt, "shot": blip(reed, 0.08, 1300, 400, 0.4), "pop": blip(noise, 0.09, 5000, 900, 0.5),
			"nova": blip(noise, 0.9, 6000, 150, 0.5).add(sine, 0, 0.7, 150, 30, 0.5),
			"music": music(0.42, 1, [][3]int{minor, minor, sixth, seventh, minor, third, sixth, seventh}, []int{
				81, 0, 0, 76, 0, 0, 79, 0, 81, 0, 0, 84, 0, 83, 0, 0, 81, 0, 0, 77, 0, 0, 72, 0, 74, 0, 0, 79, 0, 0, 0, 0})},
	}
}

func (t track) wav() []byte {
	file := []byte("RIFF")
	put := func(values ...any) {
		for _, v := range values {
			file, _ = binary.Append(file, binary.LittleEndian, v) // which are all of a fixed size
		}
	}
	put(uint32(36+2*len(t)), []byte("WAVEfmt "), uint32(16), uint16(1), uint16(1), uint32(rate), uint32(2*rate), uint16(2), uint16(16), []byte("data"), uint32(2*len(t)))
	for _, sample := range t {
		put(int16(32767 * math.Tanh(sample)))
	}
	return file
}
