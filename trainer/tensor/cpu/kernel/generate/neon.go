package main

import "fmt"

// neon writes Arm's 128-bit vector instructions. R16 is a temporary.
type neon struct{ listing }

func newNEON() *neon {
	return &neon{listing{isa: traits{name: "neon", arch: "arm64", lanes: 4, registers: 32, tileRows: 6}}}
}

// Go's assembler lacks most floating-point vector instructions. These are their encodings for four lanes.
var neonEncodings = map[opcode]struct {
	mnemonic string
	bits     uint32
}{
	opAdd: {"FADD", 0x4e20d400}, opSubtract: {"FSUB", 0x4ea0d400}, opMultiply: {"FMUL", 0x6e20dc00},
	opDivide: {"FDIV", 0x6e20fc00}, opMin: {"FMIN", 0x4ea0f400}, opMax: {"FMAX", 0x4e20f400}, opSqrt: {"FSQRT", 0x6ea1f800},
}

func (n *neon) open(f *function) { n.beginAssembly(f) }
func (n *neon) close()           { n.instruction("RET") }

func (n *neon) newScalar(from string) scalar {
	s := scalar{register: fmt.Sprintf("R%d", n.nextScalar())}
	n.instruction("MOVD", from, s.register)
	return s
}

func (n *neon) pointer(name string) scalar { return n.newScalar(n.function.operand(name)) }
func (n *neon) length(name string) scalar  { return n.newScalar(n.function.lengthOperand(name)) }
func (n *neon) count(name string) scalar   { return n.newScalar(n.function.operand(name)) }
func (n *neon) clone(s scalar) scalar      { return n.newScalar(s.register) }

func (n *neon) stride(count scalar) scalar {
	n.instruction("LSL", "$2", count.register)
	return count
}

func (n *neon) advance(pointer, stride scalar) {
	n.instruction("ADD", stride.register, pointer.register)
}
func (n *neon) skip(pointer scalar, values int) {
	n.instruction("ADD", immediate(4*values), pointer.register)
}

func (n *neon) repeat(count scalar, step int, body func()) {
	again, done := n.newLabel(), n.newLabel()
	n.instruction("CMP", immediate(step), count.register)
	n.instruction("BLT", done)
	n.place(again)
	body()
	n.instruction("SUB", immediate(step), count.register)
	n.instruction("CMP", immediate(step), count.register)
	n.instruction("BGE", again)
	n.place(done)
}

func (n *neon) remainder(count scalar, body func(step int)) { n.oneByOne(n, count, body) }

func words(v vector) string    { return fmt.Sprintf("V%d.S4", v) }
func allBytes(v vector) string { return fmt.Sprintf("V%d.B16", v) }
func floating(v vector) string { return fmt.Sprintf("F%d", v) }

func (n *neon) resolve(a address) string {
	base := a.base.register
	if a.times > 0 {
		n.instruction("ADD", fmt.Sprintf("%s<<%d", a.stride.register, a.times-1), base, "R16")
		base = "R16"
	}
	return fmt.Sprintf("%d(%s)", 4*a.offset, base)
}

func (n *neon) move() string {
	if n.inRemainder {
		return "FMOVS"
	}
	return "FMOVQ"
}

func (n *neon) load(to vector, from address)  { n.instruction(n.move(), n.resolve(from), floating(to)) }
func (n *neon) store(to address, from vector) { n.instruction(n.move(), floating(from), n.resolve(to)) }
func (n *neon) prefetch(at address)           { n.instruction("PRFM", n.resolve(at), "PLDL1KEEP") }

func (n *neon) broadcast(to vector, from address) {
	n.instruction("VLD1R", n.resolve(from), "["+words(to)+"]")
}

func (n *neon) constant(to vector, bits uint32) {
	n.instruction("MOVD", fmt.Sprintf("$%#x", bits), "R16")
	n.instruction("VDUP", "R16", words(to))
}

func (n *neon) parameter(to vector, name string) {
	n.instruction("MOVWU", n.function.operand(name), "R16")
	n.instruction("VDUP", "R16", words(to))
}

func (n *neon) compute(op opcode, to, a, b vector) {
	switch op {
	case opCopy:
		n.instruction("VMOV", allBytes(a), allBytes(to))
	case opAddProduct:
		n.instruction("VFMLA", words(b), words(a), words(to))
	case opAddBits:
		n.instruction("VADD", words(b), words(a), words(to))
	case opToExponent:
		n.instruction("VSHL", "$23", words(a), words(to))
	case opZipLow:
		n.instruction("VZIP1", words(b), words(a), words(to))
	case opZipHigh:
		n.instruction("VZIP2", words(b), words(a), words(to))
	case opSqrt:
		n.encode(op, to, a, 0)
	default:
		n.encode(op, to, a, b)
	}
}

func (n *neon) encode(op opcode, to, a, b vector) {
	e, ok := neonEncodings[op]
	if !ok {
		panic(fmt.Sprint("no NEON instruction for operation ", op))
	}
	n.line(fmt.Sprintf("WORD $%#x // %s V%d, V%d, V%d", e.bits|uint32(b<<16|a<<5|to), e.mnemonic, b, a, to))
}

func (n *neon) accumulate(op opcode, total, v vector) { n.compute(op, total, total, v) }
func (n *neon) result(from vector) {
	n.instruction("FMOVS", floating(from), n.function.resultOperand())
}
