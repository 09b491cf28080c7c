package neural

import (
	"cmp"
	"maps"
	"slices"
)

// vocabulary numbers strings.
type vocabulary struct {
	names []string
	ids   map[string]int32
}

func newVocabulary(names []string) vocabulary {
	v := vocabulary{names, make(map[string]int32, len(names))}
	for id, name := range names {
		v.ids[name] = int32(id)
	}
	return v
}

func (v vocabulary) size() int { return len(v.names) }

// class is a name's number as an output, or noTarget.
func (v vocabulary) class(name string) int32 {
	if id, ok := v.ids[name]; ok {
		return id
	}
	return noTarget
}

// An embedding table has these rows before those of its vocabulary.
const (
	unknownRow = iota
	rootRow
	specialRows
)

const noTarget = -1

// row is a name's row in an embedding table.
func (v vocabulary) row(name string) int32 {
	if id, ok := v.ids[name]; ok {
		return id + specialRows
	}
	return unknownRow
}

type counter map[string]int

// commonest keeps at most limit of the strings that were seen at least minimum times.
func (c counter) commonest(minimum, limit int) vocabulary {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(name string) bool { return c[name] < minimum })
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
	return newVocabulary(names[:min(limit, len(names))])
}

// nearlyUnique reports a column, such as a running number, from which nothing can be learnt.
func (c counter) nearlyUnique() bool {
	total := 0
	for _, n := range c {
		total += n
	}
	return total > 2000 && 2*len(c) > total
}
