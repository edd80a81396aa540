// Package mbb reads and edits MBB message files: the texts of one category in one language.
package mbb

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/part"
)

// Magic starts a message file.
const Magic = "MBB1"

const (
	headerSize = 0x20
	dataSizeAt = 0x10
	recordHead = 4
)

// Language is a language slot.
type Language int

// The slots. The game never selects Spare.
const (
	Japanese Language = iota
	English
	French
	German
	Italian
	Spanish
	Spare
)

func (l Language) String() string {
	if l < Japanese || l >= Spare {
		return fmt.Sprintf("slot %d", int(l))
	}
	return [...]string{"Japanese", "English", "French", "German", "Italian", "Spanish"}[l]
}

// Record is one message. Its number in the game is its ID, not its position.
type Record struct {
	ID   uint16
	Data []byte
}

// File is a message file.
type File struct {
	Category int
	Language Language
	Records  []Record
}

// Parse reads a message file. The records point into data.
func Parse(data []byte) (*File, error) {
	if len(data) < headerSize || string(data[:4]) != Magic {
		return nil, diag.Errorf("this is not an MBB message file").Nextf("name a file such as 200_1.mbb")
	}
	le := binary.LittleEndian
	f := &File{Category: int(le.Uint32(data[4:])), Language: Language(le.Uint32(data[8:]))}
	rest := data[headerSize:]
	for range le.Uint32(data[12:]) {
		if len(rest) < recordHead || len(rest)-recordHead < int(le.Uint16(rest[2:])) {
			return nil, part.CutOff("its messages")
		}
		end := recordHead + int(le.Uint16(rest[2:]))
		f.Records = append(f.Records, Record{le.Uint16(rest), rest[recordHead:end:end]})
		rest = rest[end:]
	}
	return f, nil
}

// Text returns the first message with an ID, as Decode shows it.
func (f *File) Text(id uint16) (string, bool) {
	for _, record := range f.Records {
		if record.ID == id {
			return f.Language.Decode(record.Data), true
		}
	}
	return "", false
}

// Bytes writes the file afresh.
func (f *File) Bytes() []byte {
	out := part.Pad(f.appendRecords(make([]byte, headerSize)), 4, 0)
	copy(out, Magic)
	for i, field := range []int{f.Category, int(f.Language), len(f.Records), len(out) - headerSize} {
		binary.LittleEndian.PutUint32(out[4+4*i:], uint32(field))
	}
	return out
}

func (f *File) appendRecords(out []byte) []byte {
	for _, record := range f.Records {
		out = binary.LittleEndian.AppendUint16(out, record.ID)
		out = append(binary.LittleEndian.AppendUint16(out, uint16(len(record.Data))), record.Data...)
	}
	return out
}

// Edit returns a copy of a message file in which some messages have new texts. It keeps its size unless they need more room.
func Edit(data []byte, texts map[uint16]string) ([]byte, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	var faults diag.List
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		faults.Add(f.replace(id, texts[id]))
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	out := f.appendRecords(slices.Clone(data[:headerSize]))
	// The game sizes its buffer by the header, so that has to cover the records.
	outgrows := int64(len(out)) > min(int64(len(data)), headerSize+int64(binary.LittleEndian.Uint32(data[dataSizeAt:])))
	if len(out) > len(data) {
		out = part.Pad(out, 4, 0)
	} else {
		out = append(out, make([]byte, len(data)-len(out))...)
	}
	if outgrows {
		binary.LittleEndian.PutUint32(out[dataSizeAt:], uint32(len(out)-headerSize))
	}
	return out, nil
}

func (f *File) replace(id uint16, text string) error {
	data, err := f.Language.Encode(text)
	if err != nil {
		return err
	}
	if len(data) > 0xFFFF {
		return diag.Errorf("message %d would have %d bytes", id, len(data)).Nextf("shorten it to 65,535")
	}
	found := false
	for i := range f.Records {
		if f.Records[i].ID == id {
			f.Records[i].Data, found = data, true
		}
	}
	if !found {
		return diag.Errorf("category %d in %v has no message %d", f.Category, f.Language, id).
			Commandf("list the messages with `romgraft text IMAGE --category %d --lang %d`", f.Category, int(f.Language))
	}
	return nil
}
