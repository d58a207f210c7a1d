//go:build !(linux && amd64)

package patch

import (
	"errors"

	"github.com/molt-engine/molt/reload/wire"
)

// Supported reports whether Apply can work on this platform.
const Supported = false

// Apply always fails.
func Apply(*wire.Patch) error { return errors.ErrUnsupported }
