package image

import (
	"bytes"
	"testing"
	"testing/iotest"
)

// These are the published digests of a million a's.
func TestDigests(t *testing.T) {
	data := bytes.Repeat([]byte("a"), 1_000_000)
	want := Digests{CRC32: "dc25bfbc", MD5: "7707d6ae4e027c70eea2a935c2296f21", SHA1: "34aa973cd4c4daa4f61eeb2bdbad27316534016f"}
	if streamed, err := Digest(iotest.HalfReader(bytes.NewReader(data))); err != nil || streamed != want || DigestsOf(data) != want {
		t.Errorf("%+v and %+v: %v", streamed, DigestsOf(data), err)
	}
}
