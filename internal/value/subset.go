package value

// Subset copies the image without the content of the roots that keep refuses. If none of
// the others has references, it leaves the rest out too. marks are moved along.
func (img *Image) Subset(keep func(root int) bool, marks *Marks) (Header, []byte, *Marks) {
	h, blocks, size, plain := img.Header, img.Roots, 0, true
	for i := range img.Roots {
		if b := img.Block(i); keep(i) && !b.Omitted {
			size += b.Count*b.Type.Stride() + 8
			plain = plain && b.Type.Plain()
		}
	}
	if !plain {
		blocks = img.blockCount()
	}
	data := make([]byte, 0, size+blocks*blockRecordSize)
	var moves []move
	records := append([]byte(nil), img.data[img.Blocks:][:blocks*blockRecordSize]...)
	for i := range blocks {
		b, offset := img.Block(i), omitted
		if i >= img.Roots || keep(i) && !b.Omitted {
			if i < img.Roots {
				data = align(data)
			}
			offset = uint64(len(data))
			v := move{b.Offset, len(data), b.Count * b.Type.Stride()}
			data = append(data, img.data[v.from:][:v.size]...)
			if last := len(moves) - 1; last >= 0 && moves[last].from+moves[last].size == v.from && moves[last].to+moves[last].size == v.to {
				moves[last].size += v.size
			} else if v.size > 0 {
				moves = append(moves, v)
			}
		}
		le.PutUint64(records[i*blockRecordSize+8:], offset)
	}
	h.Text = len(data)
	if plain {
		h.Inner = nil
	} else {
		data = append(data, img.data[img.Text:img.Blocks]...)
	}
	h.Blocks = len(data)
	data = append(data, records...)
	h.End = len(data)
	return h, data, marks.moved(moves)
}
