// Package linear is a multiclass linear classifier over indicator features.
//
// A feature value is known by a 64-bit key, so nothing needs a vocabulary; among a million values, two share a key
// about once in 20 million models. Models store keys: Hash and Join must never change.
package linear

const golden = 0x9e3779b97f4a7c15

// Hash gives the key of a string: FNV-1a, then mixed.
func Hash(text string) uint64 {
	h := uint64(0xcbf29ce484222325)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return Join(h, 0)
}

// Join gives the key of a pair. It is never 0.
func Join(a, b uint64) uint64 { return (a^a>>29^b)*golden | 1 }

// Index numbers keys from 0, in order of arrival. The zero value is empty.
type Index struct {
	Keys  []uint64
	slots []indexSlot
}

type indexSlot struct {
	key uint64
	id  int32
}

func home(key uint64, slots int) int { return int(key>>33) & (slots - 1) }

func (x *Index) slot(key uint64) *indexSlot {
	at := home(key, len(x.slots))
	for x.slots[at].key != key && x.slots[at].key != 0 {
		at = (at + 1) & (len(x.slots) - 1)
	}
	return &x.slots[at]
}

// Find returns a key's number.
func (x *Index) Find(key uint64) (int32, bool) {
	if len(x.slots) == 0 {
		return 0, false
	}
	slot := x.slot(key)
	return slot.id, slot.key != 0
}

// Add returns a key's number, and gives it the next one if it is new.
func (x *Index) Add(key uint64) int32 {
	if 2*len(x.Keys) >= len(x.slots) {
		x.slots = make([]indexSlot, max(256, 4*len(x.slots)))
		for id, known := range x.Keys {
			*x.slot(known) = indexSlot{known, int32(id)}
		}
	}
	slot := x.slot(key)
	if slot.key == 0 {
		*slot = indexSlot{key, int32(len(x.Keys))}
		x.Keys = append(x.Keys, key)
	}
	return slot.id
}
