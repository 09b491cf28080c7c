package main

import "math"

// elementwise is a kernel that applies one formula along slices as long as its first.
type elementwise struct {
	name, signature string
	gated           []string // slices that hold the LSTM's four gates, one after another
	body            func(l *loop)
}

// loop is the formula of an elementwise kernel, with its slices.
type loop struct {
	*formula
	slices    map[string]rows
	reduction opcode
	total     value
}

func (l *loop) get(slice string) value                  { return l.gate(slice, 0) }
func (l *loop) set(slice string, v value)               { l.setGate(slice, 0, v) }
func (l *loop) gate(slice string, gate int) value       { return l.load(l.slices[slice].at(gate)) }
func (l *loop) setGate(slice string, gate int, v value) { l.store(l.slices[slice].at(gate), v) }

// reduce makes the kernel return the sum (opAdd) or the largest (opMax) of v.
func (l *loop) reduce(op opcode, v value) {
	var start uint32
	if op == opMax {
		start = math.Float32bits(-math.MaxFloat32)
	}
	l.reduction, l.total = op, l.keep(func(to vector) { l.target.constant(to, start) })
	l.record(func(vector) { l.target.accumulate(op, l.total.register, v.register) }, v)
}

func (k elementwise) emit(t target, f *function) {
	l := &loop{formula: newFormula(t), slices: map[string]rows{}}
	count := t.length(f.arguments[0].name)
	var gateStride scalar
	if k.gated != nil {
		gateStride = t.stride(t.clone(count))
	}
	for _, name := range k.gated {
		l.slices[name] = newRows(t, t.pointer(name), gateStride, 4)
	}
	var cursors []scalar
	for _, a := range f.arguments {
		if _, gated := l.slices[a.name]; a.kind == sliceType && !gated {
			l.slices[a.name] = rows{cursors: []scalar{t.pointer(a.name)}}
		}
		cursors = append(cursors, l.slices[a.name].cursors...)
	}
	k.body(l)
	l.emitKept()
	pass := func(values int) {
		l.emitSteps()
		for _, cursor := range cursors {
			if values > 0 {
				t.skip(cursor, values)
			}
		}
	}
	isa := t.traits()
	t.repeat(count, isa.lanes, func() { pass(isa.lanes) })
	// A masked remainder adds to every lane, and one without masks to lane 0 alone.
	if !isa.masks {
		l.foldLanes()
	}
	t.remainder(count, pass)
	if isa.masks {
		l.foldLanes()
	}
	if f.returns {
		t.result(l.total.register)
	}
}

// foldLanes leaves the reduction of all lanes in each of them.
func (l *loop) foldLanes() {
	if l.total.step == nil {
		return
	}
	t, total := l.target, l.total.register
	for width := 1; width < t.traits().lanes; width *= 2 {
		t.compute(opZipLow, 0, total, total)
		t.compute(opZipHigh, 1, total, total)
		t.compute(l.reduction, total, 0, 1)
	}
}
