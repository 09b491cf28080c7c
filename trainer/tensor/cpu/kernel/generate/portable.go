package main

import (
	"fmt"
	"slices"
	"strings"
)

// portable writes plain Go: a machine with one lane, whose registers are variables.
type portable struct {
	listing
	finished  strings.Builder
	variables []string
}

func newPortable() *portable {
	return &portable{listing: listing{isa: traits{name: "portable", lanes: 1, registers: 32, tileRows: 3}}}
}

var goStatements = map[opcode]string{
	opAdd: "TO = A + B", opSubtract: "TO = A - B", opMultiply: "TO = A * B", opDivide: "TO = A / B",
	opMin: "TO = min(A, B)", opMax: "TO = max(A, B)", opCopy: "TO = A", opAddProduct: "TO += A * B",
	opSqrt:       "TO = float32(math.Sqrt(float64(A)))",
	opAddBits:    "TO = math.Float32frombits(math.Float32bits(A) + math.Float32bits(B))",
	opToExponent: "TO = math.Float32frombits(math.Float32bits(A) << 23)",
}

func (p *portable) text() string { return p.finished.String() }

func (p *portable) open(f *function) {
	p.begin(f)
	p.Reset()
	p.variables = nil
}

func (p *portable) close() {
	fmt.Fprintf(&p.finished, "\n%s {\nvar %s float32\n%s}\n", p.function.declaration(), strings.Join(p.variables, ", "), p.String())
}

func (p *portable) newScalar(value, slice string) scalar {
	s := scalar{fmt.Sprintf("i%d", p.nextScalar()), slice}
	p.line(s.register + " := " + value)
	return s
}

func (p *portable) pointer(name string) scalar { return p.newScalar("0", name) }
func (p *portable) length(name string) scalar  { return p.newScalar("len("+name+")", "") }
func (p *portable) count(name string) scalar   { return p.newScalar(name, "") }
func (p *portable) clone(s scalar) scalar      { return p.newScalar(s.register, s.slice) }
func (p *portable) stride(count scalar) scalar { return count }

func (p *portable) advance(pointer, stride scalar) {
	p.line(pointer.register + " += " + stride.register)
}
func (p *portable) skip(pointer scalar, values int) {
	p.line(fmt.Sprint(pointer.register, " += ", values))
}

func (p *portable) repeat(count scalar, step int, body func()) {
	p.line(fmt.Sprintf("for ; %s >= %d; %[1]s -= %[2]d {", count.register, step))
	body()
	p.line("}")
}

func (p *portable) remainder(scalar, func(int)) {}
func (p *portable) prefetch(address)            {}

func (p *portable) variable(v vector) string {
	name := fmt.Sprintf("v%d", v)
	if !slices.Contains(p.variables, name) {
		p.variables = append(p.variables, name)
	}
	return name
}

func element(a address) string {
	index := a.base.register
	if a.times > 0 {
		index += fmt.Sprintf("+%d*%s", a.times, a.stride.register)
	}
	if a.offset > 0 {
		index += fmt.Sprint("+", a.offset)
	}
	return a.base.slice + "[" + index + "]"
}

func (p *portable) load(to vector, from address)      { p.line(p.variable(to) + " = " + element(from)) }
func (p *portable) broadcast(to vector, from address) { p.load(to, from) }
func (p *portable) store(to address, from vector)     { p.line(element(to) + " = " + p.variable(from)) }
func (p *portable) parameter(to vector, name string)  { p.line(p.variable(to) + " = " + name) }
func (p *portable) result(from vector)                { p.line("return " + p.variable(from)) }

func (p *portable) constant(to vector, bits uint32) {
	p.line(fmt.Sprintf("%s = math.Float32frombits(%#x)", p.variable(to), bits))
}

func (p *portable) compute(op opcode, to, a, b vector) {
	p.line(strings.NewReplacer("TO", p.variable(to), "A", p.variable(a), "B", p.variable(b)).Replace(goStatements[op]))
}

func (p *portable) accumulate(op opcode, total, v vector) { p.compute(op, total, total, v) }
