// Art makes the pictures and sounds of the example games. Run it in this folder.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
)

func write(game, name string, data []byte) {
	if err := os.WriteFile(filepath.Join("..", game, "assets", name), data, 0o666); err != nil {
		log.Fatal(err)
	}
}

func main() {
	for game, pictures := range map[string]map[string]image.Image{
		"ember": {"things": things(), "tiles": tiles(), "hills": hills(), "glow": glow(64, 2)},
		"nova":  {"drone": glow(14, 1.2), "stars": stars(), "glow": glow(64, 2)},
	} {
		for name, picture := range pictures {
			var file bytes.Buffer
			if err := png.Encode(&file, picture); err != nil {
				log.Fatal(err)
			}
			write(game, name+".png", file.Bytes())
		}
	}
	for game, sounds := range allSounds() {
		for name, t := range sounds {
			write(game, name+".wav", t.wav())
		}
	}
}
