package window

import (
	"context"
	"errors"
	"image"
	"image/png"
	"os"
)

// Screenshot implements host.Display.
func (w *Window) Screenshot(ctx context.Context, path string) error {
	taken := make(chan *image.RGBA, 1)
	w.mu.Lock()
	w.shots = append(w.shots, shot{taken, 3})
	w.mu.Unlock()
	select {
	case picture := <-taken:
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		return errors.Join(png.Encode(file, picture), file.Close())
	case <-w.closed:
		return errors.New("the window has closed")
	case <-ctx.Done():
		return ctx.Err()
	}
}

// shot is a screenshot that waits for the frames under way, so that it shows all that was done before it was asked for.
type shot struct {
	taken  chan *image.RGBA
	frames int
}

func (w *Window) takeShots(newFrame bool) {
	waiting := w.shots[:0]
	for _, s := range w.shots {
		if newFrame || w.live == nil {
			s.frames--
		}
		if s.frames > 0 {
			waiting = append(waiting, s)
			continue
		}
		picture := image.NewRGBA(w.picture.Bounds())
		w.picture.ReadPixels(picture.Pix)
		for alpha := 3; alpha < len(picture.Pix); alpha += 4 { // as the window shows it
			picture.Pix[alpha] = 255
		}
		s.taken <- picture
	}
	w.shots = waiting
}
