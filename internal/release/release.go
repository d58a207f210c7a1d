// Package release is what "sandbox build" adds to a game: its files, and a log of its last crash.
package release

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// Open returns the files in a zip archive.
func Open(archive string) (fs.FS, error) {
	return zip.NewReader(strings.NewReader(archive), int64(len(archive)))
}

// Log is the file to which a crash is written. The zero value is none.
type Log struct{ file *os.File }

// OpenLog has a crash added to crash.log in a folder. A game that cannot write there plays on without.
func OpenLog(folder string) Log {
	const longest = 1 << 20
	path, mode := filepath.Join(folder, "crash.log"), os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > longest {
		mode = os.O_TRUNC
	}
	_ = os.MkdirAll(folder, 0o777)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil || debug.SetCrashOutput(file, debug.CrashOptions{}) != nil {
		return Log{}
	}
	return Log{file}
}

// Close records why the game could not run, if there is a reason, and leaves no empty file behind.
func (l Log) Close(reason error) {
	if l.file == nil {
		return
	} else if reason != nil {
		_, _ = l.file.WriteString(reason.Error() + "\n") // there is nowhere else to report to
	}
	_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
	info, err := l.file.Stat()
	if l.file.Close(); err == nil && info.Size() == 0 {
		os.Remove(l.file.Name())
	}
}
