package ciso

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type memory []byte

func (m *memory) WriteAt(data []byte, offset int64) (int, error) {
	*m = append(*m, make([]byte, max(int(offset)+len(data)-len(*m), 0))...)
	return copy((*m)[offset:], data), nil
}

func unpack(file []byte, from int64) ([]byte, error) {
	m, err := Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(m, from, m.Size()))
}

// sample has blocks that shrink, and blocks that do not.
func sample() []byte {
	data := bytes.Repeat([]byte("a disc of few words. "), 2000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data[5000:22000])
	return data
}

func TestAnyLayoutComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format, plain := rapid.SampledFrom([]Format{CSO, ZSO}).Draw(t, "format"), sample()[:rapid.IntRange(1, 42000).Draw(t, "size")]
		h := header{Magic: format.magic(), Size: int64(len(plain)), BlockSize: 2048 << rapid.IntRange(0, 3).Draw(t, "block"), Shift: rapid.Uint8Range(0, 6).Draw(t, "shift")}
		var file memory
		if err := write(&file, h, headerSize+4*(h.blocks()+1), format.packer(), bytes.NewReader(plain)); err != nil {
			t.Fatal(err)
		}
		from := rapid.IntRange(0, len(plain)).Draw(t, "from")
		if got, err := unpack(file, int64(from)); err != nil || !bytes.Equal(got, plain[from:]) {
			t.Fatalf("the image differs: %v", err)
		}
	})
}

// In version 2 the flag means LZ4, and a block is stored if it is no smaller.
func TestVersion2(t *testing.T) {
	plain := sample()[:3*2048]
	file, _ := binary.Append(nil, binary.LittleEndian, header{Magic: CSO.magic(), HeaderSize: headerSize, Size: 3 * 2048, BlockSize: 2048, Version: 2})
	blocks, at := [][]byte{CSO.packer()(plain[:2048]), ZSO.packer()(plain[2048:4096]), plain[4096:], nil}, headerSize+16
	for i, block := range blocks {
		file, at = binary.LittleEndian.AppendUint32(file, uint32(at)|[]uint32{0, flagBit, 0, 0}[i]), at+len(block)
	}
	if got, err := unpack(append(file, bytes.Join(blocks, nil)...), 0); err != nil || !bytes.Equal(got, plain) {
		t.Errorf("the image differs: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]func([]byte) []byte{
		"the end of its header":         func(file []byte) []byte { return file[:20] },
		"the end of its last block":     func(file []byte) []byte { return file[:len(file)/2] },
		"the end of its index":          func(file []byte) []byte { file[13] = 1; return file },
		"in blocks of 0":                func(file []byte) []byte { clear(file[16:20]); return file },
		"block 0 of the ZSO cannot be ": func(file []byte) []byte { clear(file[112:130]); return file },
	} {
		var file memory
		if err := Write(&file, ZSO, bytes.NewReader(sample()), 42000); err != nil {
			t.Fatal(err)
		}
		if _, err := unpack(change(file), 0); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got: %v", want, err)
		}
	}
}
