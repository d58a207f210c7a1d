package patch

import (
	"encoding/gob"
	"os"
)

// BootEnv names the variable with the path of a Patch, as a gob, that replaces packages of the game.
const BootEnv = "MOLT_BOOT"

// BootRefused is the exit status of a process that cannot load that.
const BootRefused = 97

// This runs before any of the game's packages is initialised, because they all import this one through package manifest.
func init() {
	path := os.Getenv(BootEnv)
	if path == "" {
		return
	}
	os.Unsetenv(BootEnv)
	var p Patch
	file, err := os.Open(path)
	if err != nil || gob.NewDecoder(file).Decode(&p) != nil || Apply(&p) != nil {
		os.Exit(BootRefused)
	}
	file.Close()
}
