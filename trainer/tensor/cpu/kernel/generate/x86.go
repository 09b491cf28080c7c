package main

import (
	"fmt"
	"slices"
)

// x86 writes AVX-512 or AVX2. AX is a temporary, and so is Y15 in AVX2's zips.
type x86 struct {
	listing
	constants []uint32
}

func newAVX512() *x86 {
	return &x86{listing: listing{isa: traits{name: "avx512", arch: "amd64", lanes: 16, registers: 32, tileRows: 8, masks: true, bf16: true}}}
}

func newAVX2() *x86 {
	return &x86{listing: listing{isa: traits{name: "avx2", arch: "amd64", lanes: 8, registers: 15, tileRows: 4}}}
}

var x86Scalars = []string{"BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}

var x86Mnemonics = map[opcode]string{
	opAdd: "VADDPS", opSubtract: "VSUBPS", opMultiply: "VMULPS", opDivide: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS",
	opAddProduct: "VFMADD231PS", opAddBits: "VPADDD", opAndBits: "VANDPS", opOrBits: "VORPS",
}

func (x *x86) text() string {
	x.WriteString("\n")
	for i, bits := range x.constants {
		fmt.Fprintf(x, "DATA constants<>+%d(SB)/4, $%#x\n", 4*i, bits)
	}
	fmt.Fprintf(x, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 4*len(x.constants))
	if x.isa.masks {
		for i := range 32 {
			fmt.Fprintf(x, "DATA zip<>+%d(SB)/4, $%d\n", 4*i, i/2+i%2*16)
		}
		x.WriteString("GLOBL zip<>(SB), RODATA|NOPTR, $128\n")
	}
	return x.String()
}

func (x *x86) open(f *function) { x.beginAssembly(f) }

func (x *x86) close() {
	x.instruction("VZEROUPPER")
	x.instruction("RET")
}

func (x *x86) newScalar(from string) scalar {
	s := scalar{register: x86Scalars[x.nextScalar()]}
	x.instruction("MOVQ", from, s.register)
	return s
}

func (x *x86) pointer(name string) scalar { return x.newScalar(x.function.operand(name)) }
func (x *x86) length(name string) scalar  { return x.newScalar(x.function.lengthOperand(name)) }
func (x *x86) count(name string) scalar   { return x.newScalar(x.function.operand(name)) }
func (x *x86) clone(s scalar) scalar      { return x.newScalar(s.register) }

func (x *x86) stride(count scalar) scalar {
	x.instruction("SHLQ", "$2", count.register)
	return count
}

func (x *x86) advance(pointer, stride scalar) {
	x.instruction("ADDQ", stride.register, pointer.register)
}
func (x *x86) skip(pointer scalar, values int) {
	x.instruction("ADDQ", immediate(4*values), pointer.register)
}

func (x *x86) repeat(count scalar, step int, body func()) {
	again, done := x.newLabel(), x.newLabel()
	x.instruction("CMPQ", count.register, immediate(step))
	x.instruction("JLT", done)
	x.place(again)
	body()
	x.instruction("SUBQ", immediate(step), count.register)
	x.instruction("CMPQ", count.register, immediate(step))
	x.instruction("JGE", again)
	x.place(done)
}

func (x *x86) remainder(count scalar, body func(step int)) {
	if !x.isa.masks {
		x.oneByOne(x, count, body)
		return
	}
	done := x.newLabel()
	x.instruction("TESTQ", count.register, count.register)
	x.instruction("JEQ", done)
	x.instruction("MOVQ", "$-1", "AX")
	x.instruction("BZHIQ", count.register, "AX", "AX")
	x.instruction("KMOVW", "AX", "K1")
	x.inRemainder = true
	body(0)
	x.inRemainder = false
	x.place(done)
}

func (x *x86) whole(v vector) string {
	if x.isa.masks {
		return fmt.Sprintf("Z%d", v)
	}
	return fmt.Sprintf("Y%d", v)
}

func lowLanes(v vector) string { return fmt.Sprintf("X%d", v) }

func x86Address(a address) string {
	text := fmt.Sprintf("%d(%s)", 4*a.offset, a.base.register)
	if a.times > 0 {
		text += fmt.Sprintf("(%s*%d)", a.stride.register, a.times)
	}
	return text
}

func (x *x86) load(to vector, from address) {
	switch {
	case !x.inRemainder:
		x.instruction("VMOVUPS", x86Address(from), x.whole(to))
	case x.isa.masks:
		x.instruction("VMOVUPS.Z", x86Address(from), "K1", x.whole(to))
	default:
		x.instruction("VMOVSS", x86Address(from), lowLanes(to))
	}
}

func (x *x86) store(to address, from vector) {
	switch {
	case !x.inRemainder:
		x.instruction("VMOVUPS", x.whole(from), x86Address(to))
	case x.isa.masks:
		x.instruction("VMOVUPS", x.whole(from), "K1", x86Address(to))
	default:
		x.instruction("VMOVSS", lowLanes(from), x86Address(to))
	}
}

func (x *x86) broadcast(to vector, from address) {
	x.instruction("VBROADCASTSS", x86Address(from), x.whole(to))
}

func (x *x86) prefetch(at address) { x.instruction("PREFETCHT0", x86Address(at)) }

func (x *x86) constant(to vector, bits uint32) {
	if !slices.Contains(x.constants, bits) {
		x.constants = append(x.constants, bits)
	}
	x.instruction("VBROADCASTSS", fmt.Sprintf("constants<>+%d(SB)", 4*slices.Index(x.constants, bits)), x.whole(to))
}

func (x *x86) parameter(to vector, name string) {
	x.instruction("VBROADCASTSS", x.function.operand(name), x.whole(to))
}

func (x *x86) compute(op opcode, to, a, b vector) {
	switch op {
	case opSqrt:
		x.instruction("VSQRTPS", x.whole(a), x.whole(to))
	case opCopy:
		x.instruction("VMOVAPS", x.whole(a), x.whole(to))
	case opToExponent:
		x.instruction("VPSLLD", "$23", x.whole(a), x.whole(to))
	case opHighHalf:
		x.instruction("VPSRLD", "$16", x.whole(a), x.whole(to))
	case opZipLow, opZipHigh:
		x.zip(int(op-opZipLow), x.whole(to), x.whole(a), x.whole(b))
	case opAddPairProducts:
		x.dotBF16(int(to), int(a), int(b))
	default:
		x.instruction(x86Mnemonics[op], x.whole(b), x.whole(a), x.whole(to))
	}
}

func (x *x86) zip(half int, to, a, b string) {
	if x.isa.masks {
		x.instruction("VMOVUPS", fmt.Sprintf("zip<>+%d(SB)", 64*half), to)
		x.instruction("VPERMI2PS", b, a, to)
		return
	}
	x.instruction("VUNPCKLPS", b, a, to)
	x.instruction("VUNPCKHPS", b, a, "Y15")
	x.instruction("VPERM2F128", immediate(0x20+0x11*half), "Y15", to, to)
}

// dotBF16 encodes VDPBF16PS (EVEX.512.F3.0F38.W0 52 /r), which Go's assembler lacks.
func (x *x86) dotBF16(to, a, b int) {
	inverted := func(register, bit int) int { return ^register >> bit & 1 }
	extensions := inverted(to, 3)<<7 | inverted(b, 4)<<6 | inverted(b, 3)<<5 | inverted(to, 4)<<4 | 0b0010
	source := (^a&15)<<3 | 0b110
	length := 0b10<<5 | inverted(a, 4)<<3
	operands := 0b11<<6 | (to&7)<<3 | b&7
	x.line(fmt.Sprintf("LONG $0x%02x%02x%02x62; WORD $0x%02x52 // VDPBF16PS Z%d, Z%d, Z%d",
		length, source, extensions, operands, b, a, to))
}

func (x *x86) accumulate(op opcode, total, v vector) {
	if x.inRemainder && x.isa.masks {
		x.instruction(x86Mnemonics[op], x.whole(v), x.whole(total), "K1", x.whole(total))
		return
	}
	x.compute(op, total, total, v)
}

func (x *x86) result(from vector) {
	x.instruction("VMOVSS", lowLanes(from), x.function.resultOperand())
}
