//go:build !linux && !windows

package patch

import "errors"

func allowAll([]byte) error { return errors.ErrUnsupported }
