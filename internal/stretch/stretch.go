// Package stretch is the file of a stretch of play: a line with its version, and then a gzipped gob of a Stretch.
package stretch

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"

	"github.com/molt-engine/molt/scene"
)

// Stretch is a snapshot, and the input of each tick that followed.
type Stretch struct {
	Snapshot []byte
	Input    []scene.Devices
}

const header = "molt stretch 1\n"

// Encode returns a stretch as a file.
func (s Stretch) Encode() []byte {
	out := bytes.NewBufferString(header)
	zipped := gzip.NewWriter(out)
	_, _ = gob.NewEncoder(zipped).Encode(s), zipped.Close() // neither can fail, in memory
	return out.Bytes()
}

// Decode reads a file.
func Decode(file []byte) (s Stretch, err error) {
	const limit = 1 << 30
	body, ok := bytes.CutPrefix(file, []byte(header))
	if !ok {
		return s, errors.New("it is not a stretch that this version of molt can read")
	}
	zipped, err := gzip.NewReader(bytes.NewReader(body))
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(zipped, limit))
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(body)).Decode(&s)
	}
	if err != nil {
		return s, fmt.Errorf("it is damaged: %w", err)
	}
	return s, nil
}
