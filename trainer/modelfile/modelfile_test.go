package modelfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/fault"
)

type content struct {
	Number int
	On     bool
	Words  []string
	Floats []float32
	IDs    []int32
}

var sample = content{-7, true, []string{"owl", "", "bagoly\n"}, []float32{1.5, -2e-9}, []int32{-1, 1 << 30}}

func sampleFile(t testing.TB, extra ...Section) []byte {
	var e Encoder
	e.Int(sample.Number)
	e.Bool(sample.On)
	e.Texts(sample.Words)
	e.Floats(sample.Floats)
	e.Int32s(sample.IDs)
	var file bytes.Buffer
	if err := Write(&file, append([]Section{{"empty", nil}, {"main", e.Data()}}, extra...)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func decode(data []byte) (content, error) {
	d := NewDecoder(data, "m")
	c := content{d.Int(), d.Bool(), d.Texts(), d.Floats(), d.Int32s()}
	return c, d.Err()
}

func TestRoundTrip(t *testing.T) {
	sections, err := Read(sampleFile(t), "m")
	if err != nil || len(sections) != 2 {
		t.Fatal(sections, err)
	}
	data, _ := Find(sections, "main")
	if got, err := decode(data); err != nil || !reflect.DeepEqual(got, sample) {
		t.Fatal(got, err)
	}
	for n := range data {
		if _, err := decode(data[:n]); !fault.Is(err) {
			t.Errorf("a section cut at %d gives %v", n, err)
		}
	}
}

func TestEveryCutAndFlipIsRefused(t *testing.T) {
	file := sampleFile(t)
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 0x10
		for _, data := range [][]byte{file[:i], flipped} {
			if _, err := Read(data, "m"); !fault.Is(err) {
				t.Errorf("damage at byte %d gives %v", i, err)
			}
		}
	}
}

func TestFaultsSayWhatIsWrong(t *testing.T) {
	file := sampleFile(t)
	newer := slices.Clone(file)
	newer[len(magic)]++
	for want, data := range map[string][]byte{
		"not a parsetune model": []byte("1\tOwls\n"), "cut short": file[:len(file)-9],
		"upgrade": newer, "checksum": append(slices.Clone(file), 0),
	} {
		if _, err := Read(data, "m"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIsModel(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{"model": sampleFile(t), "text": []byte("parsetune")} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"model", "text", "missing", "."} {
		if got := IsModel(filepath.Join(dir, name)); got != (name == "model") {
			t.Errorf("IsModel(%s) = %v", name, got)
		}
	}
}

// FuzzRead mends the checksum, so that mutations reach the sections.
func FuzzRead(f *testing.F) {
	file := sampleFile(f)
	f.Add(file[:len(file)-trailerSize])
	f.Fuzz(func(t *testing.T, data []byte) {
		sections, err := Read(binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.Checksum(data, castagnoli)), "m")
		for _, section := range sections {
			_, err = decode(section.Data)
		}
		if err != nil && !fault.Is(err) {
			t.Fatal(err)
		}
	})
}

func BenchmarkRead20MB(b *testing.B) {
	file := sampleFile(b, Section{"weights", make([]byte, 20<<20)})
	for b.Loop() {
		if _, err := Read(file, "m"); err != nil {
			b.Fatal(err)
		}
	}
}
