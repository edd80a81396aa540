package website

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
)

// Identify reads some bytes through, and returns their size and digests.
//
// Their fingerprint is the SHA-1 of a text: the SHA-1 of each 4 MiB of them, in hex. A browser's own SHA-1 cannot be fed a file
// bit by bit, but it can make this, and several times as fast as a script makes the SHA-1 of the whole.
func Identify(r io.Reader) (c Content, err error) {
	const pieceSize = 4 << 20
	whole, digests, buffer := sha1.New(), sha1.New(), make([]byte, pieceSize/4)
	for {
		piece := sha1.New()
		n, err := io.CopyBuffer(io.MultiWriter(whole, piece), io.LimitReader(r, pieceSize), buffer)
		if err != nil {
			return c, err
		}
		if n == 0 {
			return Content{c.Size, hex.EncodeToString(whole.Sum(nil)), hex.EncodeToString(digests.Sum(nil))}, nil
		}
		c.Size += n
		fmt.Fprintf(digests, "%x", piece.Sum(nil))
	}
}
