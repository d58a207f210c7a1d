// Package speaker is the process's sound device. It uses oto directly: with Ebitengine's audio, a machine without sound would end the game.
package speaker

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio"
)

// Latency is how far ahead a player reads.
const Latency = 50 * time.Millisecond

// A process can open the device only once, and then not change its rate.
var device struct {
	once    sync.Once
	context *oto.Context
	ready   chan struct{}
	rate    int
	err     error
}

// Open reports whether the device can play yet, and never waits. The first call decides its rate.
func Open(rate int) (ready bool, err error) {
	d := &device
	d.once.Do(func() {
		d.rate = rate
		d.context, d.ready, d.err = oto.NewContext(&oto.NewContextOptions{SampleRate: rate, ChannelCount: 2, Format: oto.FormatFloat32LE})
	})
	if err = d.err; err == nil {
		select {
		case <-d.ready:
			ready, err = true, d.context.Err()
		default:
		}
	}
	if err != nil {
		return false, fmt.Errorf("the game's sound cannot be played: %w", err)
	}
	return ready, nil
}

// Play plays frames of two float32s on a device that is ready, for as long as the player is kept.
func Play(samples io.Reader, rate int, volume float64) *oto.Player {
	const bytesPerFrame = 8
	if rate != device.rate {
		samples = audio.ResampleReaderF32(samples, 0, rate, device.rate)
	}
	player := device.context.NewPlayer(samples)
	player.SetBufferSize(int(Latency.Seconds()*float64(device.rate)) * bytesPerFrame)
	player.SetVolume(volume)
	player.Play()
	return player
}
