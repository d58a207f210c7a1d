package audio

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/hajimehoshi/ebiten/v2/audio/mp3"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/internal/mixer"
)

// maxSamples is over 40 minutes of stereo.
const maxSamples = 512 << 20

var clips = assets.Loader[mixer.Clip]{Unpack: unpack, Unpacked: "pcm", Decode: func(unpacked []byte) (mixer.Clip, error) { return unpacked, nil }}

func unpack(file []byte) (_ []byte, err error) {
	var stream interface {
		io.Reader
		SampleRate() int
	}
	switch from := bytes.NewReader(file); {
	case bytes.HasPrefix(file, []byte("RIFF")):
		stream, err = wav.DecodeWithoutResampling(from)
	case bytes.HasPrefix(file, []byte("OggS")):
		stream, err = vorbis.DecodeWithoutResampling(from)
	case bytes.HasPrefix(file, []byte("ID3")) || bytes.HasPrefix(file, []byte{0xff}):
		stream, err = mp3.DecodeWithoutResampling(from)
	default:
		return nil, errors.New("it is not a WAV, Ogg Vorbis or MP3 file")
	}
	var frames []byte
	if err == nil {
		frames, err = io.ReadAll(io.LimitReader(stream, maxSamples+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the sound cannot be decoded: %w", err)
	case len(frames) > maxSamples:
		return nil, fmt.Errorf("the sound is more than %d MB when decoded", maxSamples>>20)
	case len(frames) < 4 || stream.SampleRate() <= 0:
		return nil, errors.New("the sound is empty")
	}
	return mixer.NewClip(stream.SampleRate(), frames), nil
}
