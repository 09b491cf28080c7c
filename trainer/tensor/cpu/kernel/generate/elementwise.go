package main

import "math"

// The Set type of the kernel package documents each of these.
var elementwiseKernels = []elementwise{
	{name: "Add", signature: "(y, a, b []float32)", body: func(l *loop) {
		l.set("y", l.get("a").plus(l.get("b")))
	}},
	{name: "Multiply", signature: "(y, a, b []float32)", body: func(l *loop) {
		l.set("y", l.get("a").times(l.get("b")))
	}},
	{name: "AddProduct", signature: "(y, a, b []float32)", body: func(l *loop) {
		l.set("y", l.get("y").plusProduct(l.get("a"), l.get("b")))
	}},
	{name: "Scale", signature: "(y, x []float32, factor float32)", body: func(l *loop) {
		l.set("y", l.get("x").times(l.parameter("factor")))
	}},
	{name: "AddScaled", signature: "(y, x []float32, factor float32)", body: func(l *loop) {
		l.set("y", l.get("y").plusProduct(l.get("x"), l.parameter("factor")))
	}},
	{name: "Blend", signature: "(y, x []float32, share float32)", body: func(l *loop) {
		y := l.get("y")
		l.set("y", y.plusProduct(l.get("x").minus(y), l.parameter("share")))
	}},
	{name: "ReLU", signature: "(y, x []float32, leak float32)", body: func(l *loop) {
		x := l.get("x")
		l.set("y", x.atLeast(x.times(l.parameter("leak"))))
	}},
	{name: "ReLUGradient", signature: "(dx, dy, x []float32, leak float32)", body: func(l *loop) {
		slope := l.get("x").times(l.number(1e30)).atLeast(l.parameter("leak")).atMost(l.number(1))
		l.set("dx", l.get("dx").plusProduct(l.get("dy"), slope))
	}},
	{name: "Dot", signature: "(a, b []float32) float32", body: func(l *loop) {
		l.reduce(opAdd, l.get("a").times(l.get("b")))
	}},
	{name: "Largest", signature: "(x []float32) float32", body: func(l *loop) {
		l.reduce(opMax, l.get("x"))
	}},
	{name: "SumExp", signature: "(y, x []float32, shift float32) float32", body: func(l *loop) {
		y := exp(l.get("x").minus(l.parameter("shift")), 1)
		l.set("y", y)
		l.reduce(opAdd, y)
	}},
	{name: "Adam", signature: "(weight, grad, mean, variance []float32, scale, beta1, beta2, rate, epsilon, keep float32)", body: adam},
	{name: "Cell", signature: "(cell, before, output, mask, carried, gates, recurrent []float32)",
		gated: []string{"gates", "recurrent"}, body: cell},
	{name: "CellGradient", signature: "(cell, before, dOutput, mask, dCarried, dCell, gates, dGates []float32)",
		gated: []string{"gates", "dGates"}, body: cellGradient},
}

var pairKernel = elementwise{name: "Pair", signature: "(y, low, high []float32)", body: func(l *loop) {
	l.set("y", pair(l.get("low"), l.get("high")))
}}

// pair rounds two values to bf16 and joins them in one word.
func pair(low, high value) value {
	f := low.formula
	low, high = low.apply(opAddBits, f.bits(0x8000)), high.apply(opAddBits, f.bits(0x8000))
	return low.apply(opHighHalf, low).apply(opOrBits, high.apply(opAndBits, f.bits(0xffff0000)))
}

// exp is e^(scale·x), held within 2^±60 so that no later product is subnormal, which is slow.
func exp(x value, scale float64) value {
	f := x.formula
	power := x.times(f.number(scale * math.Log2E)).atLeast(f.number(-60)).atMost(f.number(60))
	// Adding 1.5·2^23 rounds to a whole number, and leaves that number in the low bits.
	const rounder = 3 << 22
	whole := power.plus(f.number(rounder))
	fraction := power.minus(whole.minus(f.number(rounder)))
	taylor := func(n float64) value { return f.number(math.Pow(math.Ln2, n) / math.Gamma(n+1)) }
	y := taylor(6)
	for n := 5.0; n >= 0; n-- {
		y = taylor(n).plusProduct(y, fraction)
	}
	return y.apply(opAddBits, whole.apply(opToExponent, whole))
}

func sigmoid(x value) value {
	e := exp(x, -1)
	one := x.formula.number(1)
	return one.over(one.plus(e))
}

func tanh(x value) value {
	e := exp(x, -2)
	one := x.formula.number(1)
	return one.minus(e).over(one.plus(e))
}

func adam(l *loop) {
	// Moments of weights that get no gradient would decay into subnormal numbers; adding tiny stops that.
	tiny := l.number(1e-25)
	g := l.get("grad").times(l.parameter("scale"))
	l.set("grad", l.number(0))
	mean := g.plusProduct(l.get("mean").minus(g), l.parameter("beta1")).plus(tiny).minus(tiny)
	l.set("mean", mean)
	square := tiny.plusProduct(g, g)
	variance := square.plusProduct(l.get("variance").minus(square), l.parameter("beta2"))
	l.set("variance", variance)
	update := mean.times(l.parameter("rate")).over(variance.sqrt().plus(l.parameter("epsilon")))
	l.set("weight", l.get("weight").times(l.parameter("keep")).minus(update))
}

const (
	inputGate = iota
	forgetGate
	candidateGate
	outputGate
)

func cell(l *loop) {
	activate := func(gate int, squash func(value) value) value {
		v := squash(l.gate("gates", gate).plus(l.gate("recurrent", gate)))
		l.setGate("gates", gate, v)
		return v
	}
	i, f := activate(inputGate, sigmoid), activate(forgetGate, sigmoid)
	g, o := activate(candidateGate, tanh), activate(outputGate, sigmoid)
	c := i.times(g).plusProduct(f, l.get("before"))
	l.set("cell", c)
	h := o.times(tanh(c))
	l.set("output", h)
	l.set("carried", h.times(l.get("mask")))
}

func cellGradient(l *loop) {
	put := func(gate int, gradient value) { l.setGate("dGates", gate, gradient) }
	sigmoidSlope := func(y value) value { return y.minus(y.times(y)) }
	tanhSlope := func(y value) value { return l.number(1).minus(y.times(y)) }

	squashed := tanh(l.get("cell"))
	dh := l.get("dOutput").plusProduct(l.get("dCarried"), l.get("mask"))
	o := l.gate("gates", outputGate)
	dc := l.get("dCell").plusProduct(dh.times(o), tanhSlope(squashed))
	put(outputGate, dh.times(squashed).times(sigmoidSlope(o)))
	i, f, g := l.gate("gates", inputGate), l.gate("gates", forgetGate), l.gate("gates", candidateGate)
	l.set("dCell", dc.times(f))
	put(inputGate, dc.times(g).times(sigmoidSlope(i)))
	put(forgetGate, dc.times(l.get("before")).times(sigmoidSlope(f)))
	put(candidateGate, dc.times(i).times(tanhSlope(g)))
}
