package reference

import (
	"fmt"
	"strconv"

	"gorgonia.org/gorgonia"
	dense "gorgonia.org/tensor"

	"github.com/parsetune/parsetune/trainer/tensor"
)

type node = *gorgonia.Node

// graph is one operation stated in Gorgonia.
//
// Gorgonia takes a matrix with one row or column for a vector, and then gets shapes wrong. So every matrix here has
// a spare last row and column, which are zero in inputs and constants and are ignored in outputs.
type graph struct {
	expression      *gorgonia.ExprGraph
	leaves          int
	inputs, outputs []port
}

// port ties row i of a node to row rows[i] of a tensor, or to nothing where that is negative.
type port struct {
	node   node
	tensor tensor.Tensor
	rows   []int
}

// run adds the statement's outputs to their tensors, and returns its gradient.
func (d *device) run(statement func(*graph)) tensor.Gradient {
	d.evaluate(statement, (*graph).forward)
	return func() { d.evaluate(statement, (*graph).backward) }
}

// overwrite is run for a statement whose only output is y.
func (d *device) overwrite(y tensor.Tensor, statement func(*graph) node) tensor.Gradient {
	d.Zero(y.Matrix)
	return d.run(func(g *graph) { g.outputRows(y, span(0, y.Rows), statement(g)) })
}

func (d *device) evaluate(statement func(*graph), pass func(*graph) error) {
	if d.err != nil {
		return
	}
	g := &graph{expression: gorgonia.NewGraph()}
	statement(g)
	if err := pass(g); err != nil {
		d.err = fmt.Errorf("reference device: %w", err)
	}
}

func (g *graph) forward() error { return g.addToTensors(g.outputs) }

// backward differentiates Σ output ⊙ its gradient, which is the chain rule.
func (g *graph) backward() error {
	var terms, wanted gorgonia.Nodes
	for _, out := range g.outputs {
		if out.tensor.Grad.Present() {
			terms = append(terms, gorgonia.Must(gorgonia.Sum(times(out.node, g.copyOf(out.tensor.Grad, out.rows)))))
		}
	}
	var targets []port
	for _, in := range g.inputs {
		if in.tensor.Grad.Present() {
			wanted = append(wanted, in.node)
			targets = append(targets, port{tensor: tensor.Tensor{Matrix: in.tensor.Grad}, rows: in.rows})
		}
	}
	if len(terms) == 0 || len(wanted) == 0 {
		return nil
	}
	gradients, err := gorgonia.Grad(plus(terms...), wanted...)
	if err != nil {
		return err
	}
	for i := range targets {
		targets[i].node = gradients[i]
	}
	return g.addToTensors(targets)
}

func (g *graph) addToTensors(ports []port) error {
	results := make([]gorgonia.Value, len(ports))
	for i, p := range ports {
		gorgonia.Read(p.node, &results[i])
	}
	machine := gorgonia.NewTapeMachine(g.expression)
	defer machine.Close()
	if err := machine.RunAll(); err != nil {
		return err
	}
	for i, p := range ports {
		values, width := results[i].Data().([]float64), p.tensor.Cols+1
		if len(values) != (len(p.rows)+1)*width {
			panic("reference: an output has the wrong shape")
		}
		for r, row := range p.rows {
			if row < 0 {
				continue
			}
			for j := range p.tensor.Cols {
				p.tensor.Row(row)[j] += float32(values[r*width+j])
			}
		}
	}
	return nil
}

func (g *graph) input(t tensor.Tensor) node { return g.inputRows(t, span(0, t.Rows)) }

func (g *graph) inputRows(t tensor.Tensor, rows []int) node {
	n := g.copyOf(t.Matrix, rows)
	g.inputs = append(g.inputs, port{n, t, rows})
	return n
}

func (g *graph) outputRows(t tensor.Tensor, rows []int, n node) {
	g.outputs = append(g.outputs, port{n, t, rows})
}

func (g *graph) copyOf(m tensor.Matrix, rows []int) node {
	return g.constant(len(rows), m.Cols, func(i, j int) float64 {
		if rows[i] < 0 {
			return 0
		}
		return float64(m.Row(rows[i])[j])
	})
}

func (g *graph) constant(rows, cols int, value func(i, j int) float64) node {
	return g.leaf(rows+1, cols+1, func(i, j int) float64 {
		if i == rows || j == cols {
			return 0
		}
		return value(i, j)
	})
}

func (g *graph) leaf(rows, cols int, value func(i, j int) float64) node {
	values := make([]float64, rows*cols)
	for i := range values {
		values[i] = value(i/cols, i%cols)
	}
	g.leaves++ // Gorgonia merges leaves of the same name
	return gorgonia.NewMatrix(g.expression, dense.Float64, gorgonia.WithShape(rows, cols), gorgonia.WithName(strconv.Itoa(g.leaves)),
		gorgonia.WithValue(dense.New(dense.WithShape(rows, cols), dense.WithBacking(values))))
}

func (g *graph) all(rows, cols int, value float64) node {
	return g.constant(rows, cols, func(int, int) float64 { return value })
}

// indicator is 1 where the condition holds, and 0 elsewhere.
func (g *graph) indicator(rows, cols int, holds func(i, j int) bool) node {
	return g.constant(rows, cols, func(i, j int) float64 { return oneIf(holds(i, j)) })
}

// log first raises the spare row and column from zero, to keep them finite.
func (g *graph) log(x node) node {
	rows, cols := x.Shape()[0], x.Shape()[1]
	spare := g.leaf(rows, cols, func(i, j int) float64 { return oneIf(i == rows-1 || j == cols-1) })
	return gorgonia.Must(gorgonia.Log(plus(x, spare)))
}

func plus(terms ...node) node {
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = gorgonia.Must(gorgonia.Add(sum, term))
	}
	return sum
}

func minus(a, b node) node   { return gorgonia.Must(gorgonia.Sub(a, b)) }
func times(a, b node) node   { return gorgonia.Must(gorgonia.HadamardProd(a, b)) }
func product(a, b node) node { return gorgonia.Must(gorgonia.Mul(a, b)) }
func transpose(x node) node  { return gorgonia.Must(gorgonia.Transpose(x)) }
func exp(x node) node        { return gorgonia.Must(gorgonia.Exp(x)) }
func tanh(x node) node       { return gorgonia.Must(gorgonia.Tanh(x)) }
func sigmoid(x node) node    { return gorgonia.Must(gorgonia.Sigmoid(x)) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// span lists count rows from first on.
func span(first, count int) []int {
	rows := make([]int, count)
	for i := range rows {
		rows[i] = first + i
	}
	return rows
}
