package save

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// A file is the magic, a little-endian uint32 of the version, and a snapshot in gzip, whose CRC-32 is the checksum.
const (
	magic   = "moltsave"
	version = 1
)

// MaxSize is the most bytes of state that a save holds, before compression.
const MaxSize = 1 << 30

var errTooLarge = fmt.Errorf("it is larger than %d MB", MaxSize>>20)

func pack(state []byte) ([]byte, error) {
	if len(state) > MaxSize {
		return nil, errTooLarge
	}
	out := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(magic), version))
	w, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // which is a valid level
	_, err := w.Write(state)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func unpack(file []byte) ([]byte, error) {
	const header, trailer = len(magic) + 4, 8
	switch {
	case !bytes.HasPrefix([]byte(magic), file[:min(len(file), len(magic))]):
		return nil, errors.New("it is not a save file")
	case len(file) < header+trailer:
		return nil, errCutShort
	}
	if v := binary.LittleEndian.Uint32(file[len(magic):]); v > version {
		return nil, fmt.Errorf("it is from a newer version of the game: its format is %d, and this one reads up to %d", v, version)
	} else if v == 0 {
		return nil, errors.New("it is damaged: its format is 0")
	}
	var state []byte
	r, err := gzip.NewReader(bytes.NewReader(file[header:]))
	if err == nil {
		state, err = io.ReadAll(io.LimitReader(r, MaxSize+1))
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errCutShort
	case err != nil:
		return nil, fmt.Errorf("it is damaged: %w", err)
	case len(state) > MaxSize:
		return nil, errTooLarge
	}
	return state, nil
}

var errCutShort = errors.New("it is cut short")
