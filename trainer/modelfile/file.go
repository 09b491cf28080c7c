// Package modelfile stores a model as one versioned, checksummed file of named sections.
//
// The layout, little-endian: the magic line, the version (4 bytes), the size of the whole file (8), the sections, and the
// CRC-32C of all that (4). A section is its name and its data, each after its length as a varint.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	magic       = "parsetune model\n"
	version     = 1
	headerSize  = len(magic) + 4 + 8
	trailerSize = 4
	maxSections = 1 << 16
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Section is one named part of a model.
type Section struct {
	Name string
	Data []byte
}

// Write writes a model file.
func Write(w io.Writer, sections []Section) error {
	parts := [][]byte{nil}
	size := headerSize + trailerSize
	for _, section := range sections {
		var label Encoder
		label.Text(section.Name)
		label.count(len(section.Data))
		parts = append(parts, label.Data(), section.Data)
		size += len(label.Data()) + len(section.Data)
	}
	parts[0] = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32([]byte(magic), version), uint64(size))
	var sum uint32
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli, part)
	}
	for _, part := range append(parts, binary.LittleEndian.AppendUint32(nil, sum)) {
		if _, err := w.Write(part); err != nil {
			return fmt.Errorf("writing the model: %w", err)
		}
	}
	return nil
}

// Read checks a model file and returns its sections, which share data's memory. Errors call the file name.
func Read(data []byte, name string) ([]Section, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, &fault.Error{File: name, Cause: "this is not a parsetune model",
			Remedy: "name a file written by parsetune train, or the folder of a study"}
	}
	if len(data) < headerSize+trailerSize {
		return nil, Damaged(name, "it is cut short")
	}
	if found := binary.LittleEndian.Uint32(data[len(magic):]); found > version {
		return nil, &fault.Error{File: name, Remedy: "upgrade parsetune",
			Cause: fmt.Sprintf("the model has format version %d, and this parsetune reads up to version %d", found, version)}
	}
	if size := binary.LittleEndian.Uint64(data[len(magic)+4:]); size > uint64(len(data)) {
		return nil, Damaged(name, fmt.Sprintf("it is cut short, at %d of %d bytes", len(data), size))
	}
	end := len(data) - trailerSize
	if crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, Damaged(name, "its checksum is wrong")
	}
	var sections []Section
	d := NewDecoder(data[headerSize:end], name)
	for len(d.rest) > 0 {
		sections = append(sections, Section{Name: d.Text(), Data: d.Bytes()})
		d.Require(len(sections) <= maxSections, "it has too many sections")
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	return sections, nil
}

// Find returns the data of the first section called name.
func Find(sections []Section, name string) ([]byte, bool) {
	for _, section := range sections {
		if section.Name == name {
			return section.Data, true
		}
	}
	return nil, false
}

// IsModel reports whether the file at path starts as a model does.
func IsModel(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // opening a pipe would block, and reading it would take its bytes
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(magic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == magic
}

// Damaged is the fault for a model file whose content makes no sense.
func Damaged(file, cause string) error {
	return &fault.Error{File: file, Cause: "the model is damaged: " + cause, Remedy: "copy or train the model again"}
}
