package main

import (
	"fmt"
	"strings"
)

// vector numbers a vector register.
type vector int

// scalar is a general register: a count, a stride, or a position in the named slice.
type scalar struct {
	register string
	slice    string
}

// address is base + times·stride + offset, in values. times is at most 2, which x86 adds for free.
type address struct {
	base, stride  scalar
	times, offset int
}

type opcode int

const (
	opAdd opcode = iota
	opSubtract
	opMultiply
	opDivide
	opMin
	opMax
	opSqrt            // of a
	opCopy            // of a
	opAddProduct      // to += a·b
	opAddPairProducts // to += the two products of a's and b's bf16 halves
	opAddBits
	opAndBits
	opOrBits
	opToExponent // a << 23
	opHighHalf   // a >> 16
	opZipLow     // a[0], b[0], a[1], b[1] ...
	opZipHigh    // the same from the upper halves
)

type traits struct {
	name, arch       string
	lanes, registers int
	tileRows         int
	masks, bf16      bool
}

// target writes the instructions of one instruction set.
type target interface {
	traits() traits
	text() string
	open(f *function)
	close()

	pointer(name string) scalar
	length(name string) scalar
	count(name string) scalar
	stride(count scalar) scalar // turns a count of values into a stride, in place
	clone(s scalar) scalar
	advance(pointer, stride scalar)
	skip(pointer scalar, values int)
	// repeat runs body and subtracts step from count, as long as count is at least step.
	repeat(count scalar, step int, body func())
	// remainder runs body on fewer than a vector of values: once under a mask, or else one value at a time in lane 0.
	remainder(count scalar, body func(step int))

	load(to vector, from address)
	store(to address, from vector)
	broadcast(to vector, from address)
	prefetch(at address)
	constant(to vector, bits uint32)
	parameter(to vector, name string)
	compute(op opcode, to, a, b vector)
	// accumulate sets total = op(total, v), in the lanes that hold data.
	accumulate(op opcode, total, v vector)
	result(from vector)
}

// listing is the state that all targets share.
type listing struct {
	strings.Builder
	isa         traits
	function    *function
	scalars     int
	labels      int
	inRemainder bool
}

func (l *listing) traits() traits { return l.isa }
func (l *listing) text() string   { return l.String() }

func (l *listing) begin(f *function) { l.function, l.scalars, l.labels = f, 0, 0 }

func (l *listing) line(text string) { l.WriteString("\t" + text + "\n") }

func (l *listing) instruction(mnemonic string, operands ...string) {
	l.line(strings.TrimSpace(mnemonic + " " + strings.Join(operands, ", ")))
}

func (l *listing) beginAssembly(f *function) {
	l.begin(f)
	fmt.Fprintf(l, "\n// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.declaration(), f.name, f.frameSize())
}

func (l *listing) newLabel() string {
	l.labels++
	return fmt.Sprintf("label%d", l.labels)
}

func (l *listing) place(label string) { l.WriteString(label + ":\n") }

func (l *listing) nextScalar() int {
	l.scalars++
	return l.scalars - 1
}

// oneByOne is remainder for targets without masks.
func (l *listing) oneByOne(t target, count scalar, body func(step int)) {
	l.inRemainder = true
	t.repeat(count, 1, func() { body(1) })
	l.inRemainder = false
}

func immediate(n int) string { return fmt.Sprintf("$%d", n) }

// rows addresses several equally spaced rows with one cursor for every three.
type rows struct {
	cursors []scalar
	stride  scalar
}

func newRows(t target, first, stride scalar, count int) rows {
	r := rows{[]scalar{first}, stride}
	for i := 3; i < count; i += 3 {
		next := t.clone(r.cursors[len(r.cursors)-1])
		for range 3 {
			t.advance(next, stride)
		}
		r.cursors = append(r.cursors, next)
	}
	return r
}

func (r rows) at(row int) address {
	return address{base: r.cursors[row/3], stride: r.stride, times: row % 3}
}
