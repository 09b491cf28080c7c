package cuda

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// uploaded remembers the index slices that have gone to the GPU since Reset, until which they cannot change.
type uploaded struct {
	indices map[sliceKey]argument
	owners  map[sliceKey]argument // by their sequences' Starts
	work    []int32
}

type sliceKey struct {
	first  *int32
	length int
}

func newUploaded() uploaded {
	return uploaded{indices: map[sliceKey]argument{}, owners: map[sliceKey]argument{}}
}

func (u *uploaded) forget() {
	clear(u.indices)
	clear(u.owners)
}

// zeros is host memory that lasts until the next call.
func (u *uploaded) zeros(count int) []int32 {
	u.work = append(u.work[:0], make([]int32, count)...)
	return u.work
}

func (d *Device) uploadIndices(index []int32) argument {
	address := d.scratchBytes(4 * uint64(len(index)))
	d.upload(address, bytesOf(index))
	return argument{address, uint64(len(index))}
}

func (d *Device) indices(index []int32) argument {
	if len(index) == 0 {
		return absent
	}
	key := sliceKey{&index[0], len(index)}
	if _, found := d.uploaded.indices[key]; !found {
		d.uploaded.indices[key] = d.uploadIndices(index)
	}
	return d.uploaded.indices[key]
}

// sequences gives each sequence's first row, and each row's sequence.
func (d *Device) sequences(over tensor.Sequences) (starts, owners argument) {
	key := sliceKey{&over.Starts[0], len(over.Starts)}
	if _, found := d.uploaded.owners[key]; !found {
		owner := d.uploaded.zeros(rowsOf(over))
		for s := range over.Count() {
			for i := over.Starts[s]; i < over.Starts[s+1]; i++ {
				owner[i] = int32(s)
			}
		}
		d.uploaded.owners[key] = d.uploadIndices(owner)
	}
	return d.indices(over.Starts), d.uploaded.owners[key]
}

// groups sorts the positions of index by the row that they name, leaving out the negative ones. Those of row r
// are members[starts[r]:starts[r+1]]. With them a gradient is summed without atomics, and so repeatably.
func (d *Device) groups(index []int32, rows int) (starts, members argument) {
	both := d.uploaded.zeros(rows + 1 + len(index))
	bounds, sorted := both[:rows+1], both[rows+1:]
	for _, row := range index {
		if row >= 0 {
			bounds[row]++
		}
	}
	for row := range rows {
		bounds[row+1] += bounds[row]
	}
	for position, row := range slices.Backward(index) {
		if row >= 0 {
			bounds[row]--
			sorted[bounds[row]] = int32(position)
		}
	}
	address := d.uploadIndices(both)[0]
	return argument{address, uint64(len(bounds))}, argument{address + 4*uint64(len(bounds)), uint64(len(sorted))}
}

func rowsOf(over tensor.Sequences) int { return int(over.Starts[over.Count()]) }

// below reports whether there are count indices, all less than limit.
func below(index []int32, count, limit int) bool {
	return len(index) == count && (count == 0 || int(slices.Max(index)) < limit)
}
