package replay

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// These take fuzzers past the checksums and the compression.

func Frames(rec *Recording) []byte {
	data, _ := rec.frames[0].inflate(maxPart)
	return data
}

func WithFrames(rec *Recording, frames []byte) *Recording {
	var file bytes.Buffer
	changed, first := *rec, rec.frames[0]
	first.data = frames
	_ = (&partWriter{to: &file}).write(first)
	first, _, _ = cutPart(file.Bytes()[len(mark)+1:])
	changed.frames = []part{first}
	return &changed
}

func Reseal(file []byte) []byte {
	file = bytes.Clone(file)
	for rest := file[min(len(file), len(mark)+1):]; len(rest) > headSize; {
		end := headSize + int(binary.LittleEndian.Uint32(rest[13:]))
		if end+crc32.Size > len(rest) {
			break
		}
		binary.LittleEndian.PutUint32(rest[fieldsSize:], crc32.Checksum(rest[:fieldsSize], castagnoli))
		binary.LittleEndian.PutUint32(rest[end:], crc32.Checksum(rest[:end], castagnoli))
		rest = rest[end+crc32.Size:]
	}
	return file
}

func Checkpoints(rec *Recording) int { return len(rec.checkpoints) }
