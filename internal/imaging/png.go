package imaging

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"
)

const (
	pngSignature                  = "\x89PNG\r\n\x1a\n"
	pngTrueColour, pngWithAlpha   = 2, 6
	pngFilterUp                   = 2
	pngChunkBytes, pngCompression = 256 << 10, 2
)

// WritePNG streams a picture, which image/png cannot do. It holds one band at a time.
func WritePNG(w io.Writer, size image.Point, alpha bool, bands Bands) error {
	channels, colourType := 3, byte(pngTrueColour)
	if alpha {
		channels, colourType = 4, pngWithAlpha
	}
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(size.X)), uint32(size.Y))
	if _, err := io.WriteString(w, pngSignature); err != nil {
		return err
	}
	if _, err := (chunkWriter{w, "IHDR"}).Write(append(header, 8, colourType, 0, 0, 0)); err != nil {
		return err
	}
	chunks := bufio.NewWriterSize(chunkWriter{w, "IDAT"}, pngChunkBytes)
	compressed, err := zlib.NewWriterLevel(chunks, pngCompression)
	if err != nil {
		return err
	}
	above, line, rows := make([]byte, 4*size.X), make([]byte, 1+channels*size.X+1), 0
	line[0] = pngFilterUp
	for band, err := range bands {
		if err != nil {
			return err
		}
		if rows += band.Rect.Dy(); band.Rect.Dx() != size.X {
			return errWrongSize
		}
		for y := band.Rect.Min.Y; y < band.Rect.Max.Y; y++ {
			current := row(band, y)
			subtract(line[1:], current, above, channels)
			if _, err := compressed.Write(line[:len(line)-1]); err != nil {
				return err
			}
			copy(above, current) // The band's pixels may be reused for the next.
		}
	}
	if rows != size.Y {
		return errWrongSize
	}
	if err := compressed.Close(); err != nil {
		return err
	}
	if err := chunks.Flush(); err != nil {
		return err
	}
	_, err = chunkWriter{w, "IEND"}.Write(nil)
	return err
}

// subtract writes each byte's difference from the one above, four at a time. With three channels
// the next pixel overwrites the fourth, so into needs one byte to spare.
func subtract(into, current, above []byte, channels int) {
	const high = 0x80808080
	for from, to := 0, 0; from+4 <= len(current); from, to = from+4, to+channels {
		a, b := binary.LittleEndian.Uint32(current[from:]), binary.LittleEndian.Uint32(above[from:])
		binary.LittleEndian.PutUint32(into[to:], ((a|high)-(b&^high))^((a^^b)&high))
	}
}

// chunkWriter makes each Write a chunk of its kind.
type chunkWriter struct {
	w    io.Writer
	kind string
}

func (c chunkWriter) Write(data []byte) (int, error) {
	head := append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), c.kind...)
	sum := crc32.Update(crc32.ChecksumIEEE(head[4:]), crc32.IEEETable, data)
	for _, part := range [][]byte{head, data, binary.BigEndian.AppendUint32(nil, sum)} {
		if _, err := c.w.Write(part); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}
