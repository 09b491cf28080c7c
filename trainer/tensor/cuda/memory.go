package cuda

import (
	"unsafe"

	"github.com/parsetune/parsetune/trainer/tensor"
)

const (
	alignment     = 256 // at which cuBLAS is fastest
	smallestChunk = 16 << 20
	stagingBytes  = 8 << 20
)

// arena hands out scratch memory. Reuse needs no wait, since all work on it is in the order of one stream.
type arena struct {
	chunks    []uint64
	next, end uint64 // the free part of the last chunk
	used      uint64 // since Reset
}

// staging is pinned host memory, from which the GPU copies without making the host wait.
type staging struct {
	bytes *[stagingBytes]byte
	used  int // since the stream was last idle
}

func (d *Device) allocate(bytes uint64) (address uint64) {
	d.do(cuAlloc, uintptr(unsafe.Pointer(&address)), uintptr(max(bytes, 1)))
	if d.err == nil {
		d.blocks[address] = true
	}
	return address
}

func (d *Device) release(address uint64) {
	d.wait()
	d.do(cuFree, uintptr(address))
	if d.err == nil {
		delete(d.blocks, address)
	}
}

func (d *Device) wait() {
	d.do(cuWaitForStream, d.stream)
	d.staging.used = 0
}

// Alloc implements tensor.Memory.
func (d *Device) Alloc(rows, cols int) tensor.Matrix {
	m := tensor.Matrix{Rows: rows, Cols: cols, Stride: cols, Address: d.allocate(4 * uint64(rows) * uint64(cols)), Lasting: true}
	d.Zero(m)
	return m
}

// Free implements tensor.Memory.
func (d *Device) Free(m tensor.Matrix) {
	if m.Address != 0 {
		d.release(m.Address)
	}
}

// Scratch implements tensor.Memory.
func (d *Device) Scratch(rows, cols int) tensor.Matrix {
	return tensor.Matrix{Rows: rows, Cols: cols, Stride: cols, Address: d.scratchBytes(4 * uint64(rows) * uint64(cols))}
}

func (d *Device) scratchBytes(bytes uint64) uint64 {
	a := &d.arena
	bytes = (bytes + alignment - 1) / alignment * alignment
	if a.next+bytes > a.end {
		d.addChunk(max(bytes, a.used/4))
	}
	a.next += bytes
	a.used += bytes
	return a.next - bytes
}

func (d *Device) addChunk(bytes uint64) {
	bytes = max(bytes, smallestChunk)
	address := d.allocate(bytes)
	d.arena.chunks, d.arena.next, d.arena.end = append(d.arena.chunks, address), address, address+bytes
}

// Reset implements tensor.Memory. An arena that had to grow becomes one chunk with room to spare, so that the
// steps of a training soon stop calling the driver's allocator, which waits for the whole GPU.
func (d *Device) Reset() {
	a := &d.arena
	if len(a.chunks) > 1 {
		for _, chunk := range a.chunks {
			d.release(chunk)
		}
		a.chunks = a.chunks[:0]
		d.addChunk(a.used + a.used/4)
	}
	if len(a.chunks) == 1 {
		a.next, a.used = a.chunks[0], 0
	}
	d.uploaded.forget()
}

// Zero implements tensor.Memory.
func (d *Device) Zero(m tensor.Matrix) { d.copy(m, tensor.Matrix{}) }

// copy clears y if x is absent.
func (d *Device) copy(y, x tensor.Matrix) { d.launch("add", y, view(x), absent) }

// Write implements tensor.Memory.
func (d *Device) Write(m tensor.Matrix, values []float32) {
	if !isDense(m) {
		dense := d.Scratch(m.Rows, m.Cols)
		d.Write(dense, values)
		d.copy(m, dense)
		return
	}
	d.upload(m.Address, bytesOf(values[:m.Rows*m.Cols]))
}

func (d *Device) upload(address uint64, data []byte) {
	for len(data) > 0 && d.err == nil {
		if d.staging.used == stagingBytes {
			d.wait()
		}
		free := d.staging.bytes[d.staging.used:]
		count := copy(free, data)
		d.do(cuUpload, uintptr(address), uintptr(unsafe.Pointer(&free[0])), uintptr(count), d.stream)
		d.staging.used += count
		address, data = address+uint64(count), data[count:]
	}
}

// Read implements tensor.Memory. After a failure it leaves values alone.
func (d *Device) Read(values []float32, m tensor.Matrix) {
	if !isDense(m) {
		dense := d.Scratch(m.Rows, m.Cols)
		d.copy(dense, m)
		m = dense
	}
	for address, data := m.Address, bytesOf(values[:m.Rows*m.Cols]); len(data) > 0; {
		// Uploads that are still queued have read the staging memory by the time that this copy writes it.
		count := min(len(data), stagingBytes)
		d.do(cuDownload, uintptr(unsafe.Pointer(d.staging.bytes)), uintptr(address), uintptr(count), d.stream)
		if d.wait(); d.err != nil {
			return
		}
		copy(data, d.staging.bytes[:count])
		address, data = address+uint64(count), data[count:]
	}
}

func isDense(m tensor.Matrix) bool { return m.Rows <= 1 || m.Stride == m.Cols }

func bytesOf[T float32 | int32](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}
