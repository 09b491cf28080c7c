package main

import (
	"math"
	"slices"
)

// A formula records straight-line arithmetic on vectors, and then gives each value a register.
type formula struct {
	target   target
	steps    []*step
	uniforms map[uniform]value // constants and parameters that keep a register through the loop
	kept     []*step
}

type uniform struct {
	parameter string
	bits      uint32
}

type step struct {
	operands []*step
	emit     func(to vector)
	register vector
}

// value is the result of one step.
type value struct {
	*step
	formula *formula
}

// workingRegisters is what the largest formula needs besides its uniform values.
const workingRegisters = 12

func newFormula(t target) *formula { return &formula{target: t, uniforms: map[uniform]value{}} }

func (f *formula) record(emit func(to vector), operands ...value) value {
	s := &step{emit: emit}
	for _, v := range operands {
		s.operands = append(s.operands, v.step)
	}
	f.steps = append(f.steps, s)
	return value{s, f}
}

// keep pins a value to a register, from the top down, and sets it before the loop.
func (f *formula) keep(emit func(to vector)) value {
	s := &step{emit: emit, register: vector(f.target.traits().registers - 1 - len(f.kept))}
	f.kept = append(f.kept, s)
	return value{s, f}
}

func (f *formula) uniform(u uniform, emit func(to vector)) value {
	if v, ok := f.uniforms[u]; ok {
		return v
	}
	if len(f.kept) >= f.target.traits().registers-workingRegisters {
		return f.record(emit)
	}
	f.uniforms[u] = f.keep(emit)
	return f.uniforms[u]
}

func (f *formula) bits(bits uint32) value {
	return f.uniform(uniform{bits: bits}, func(to vector) { f.target.constant(to, bits) })
}

func (f *formula) number(x float64) value { return f.bits(math.Float32bits(float32(x))) }

func (f *formula) parameter(name string) value {
	return f.uniform(uniform{parameter: name}, func(to vector) { f.target.parameter(to, name) })
}

func (f *formula) load(from address) value {
	return f.record(func(to vector) { f.target.load(to, from) })
}

func (f *formula) store(to address, v value) {
	f.record(func(vector) { f.target.store(to, v.register) }, v)
}

func (f *formula) emitKept() {
	for _, s := range f.kept {
		s.emit(s.register)
	}
}

// emitSteps never gives a result the register of one of its operands.
func (f *formula) emitSteps() {
	for i, s := range f.steps {
		busy := map[vector]bool{}
		for _, later := range f.steps[i:] {
			for _, operand := range later.operands {
				if slices.Contains(f.steps[:i], operand) {
					busy[operand.register] = true
				}
			}
		}
		for s.register = 0; busy[s.register]; {
			s.register++
		}
		if int(s.register) >= f.target.traits().registers-len(f.kept) {
			panic("a formula needs more registers than there are")
		}
		s.emit(s.register)
	}
}

func (a value) apply(op opcode, b value) value {
	return a.formula.record(func(to vector) { a.formula.target.compute(op, to, a.register, b.register) }, a, b)
}

func (a value) plus(b value) value    { return a.apply(opAdd, b) }
func (a value) minus(b value) value   { return a.apply(opSubtract, b) }
func (a value) times(b value) value   { return a.apply(opMultiply, b) }
func (a value) over(b value) value    { return a.apply(opDivide, b) }
func (a value) atLeast(b value) value { return a.apply(opMax, b) }
func (a value) atMost(b value) value  { return a.apply(opMin, b) }
func (a value) sqrt() value           { return a.apply(opSqrt, a) }

// plusProduct is a + b·c, rounded once.
func (a value) plusProduct(b, c value) value {
	t := a.formula.target
	return a.formula.record(func(to vector) {
		t.compute(opCopy, to, a.register, a.register)
		t.compute(opAddProduct, to, b.register, c.register)
	}, a, b, c)
}
