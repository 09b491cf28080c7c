// Package kernel holds the CPU's inner loops, for each instruction set. All are generated from one description.
// The assembly checks no bounds: the portable set, which the same tests run, does.
package kernel

//go:generate go run ./generate

// TileVectors is the width of a product's tile, and of a packed panel, in vectors.
const TileVectors = 3

// Tile sets c = start + a·b for a few rows and one to three vectors of columns. Element (i,k) of a is at
// i·aRow + k·aStep; b is a packed panel, TileVectors wide; start may be c itself, or one row with startRow 0.
type Tile func(depth int, a []float32, aRow, aStep int, b, c []float32, cRow int, start []float32, startRow int)

// Set is the kernels of one instruction set. Elementwise ones run for the length of their first slice.
type Set struct {
	Name  string
	Lanes int

	Add          func(y, a, b []float32)                     // y = a + b
	Multiply     func(y, a, b []float32)                     // y = a·b
	AddProduct   func(y, a, b []float32)                     // y += a·b
	Scale        func(y, x []float32, factor float32)        // y = factor·x
	AddScaled    func(y, x []float32, factor float32)        // y += factor·x
	Blend        func(y, x []float32, share float32)         // y += share·(x-y)
	ReLU         func(y, x []float32, leak float32)          // y = max(x, leak·x)
	ReLUGradient func(dx, dy, x []float32, leak float32)     // dx += dy·ReLU'(x)
	Dot          func(a, b []float32) float32                // Σ a·b
	Largest      func(x []float32) float32                   // max x
	SumExp       func(y, x []float32, shift float32) float32 // y = exp(x-shift); Σ y

	// Adam applies tensor.Adam to the gradient times scale, and clears the gradient.
	Adam func(weight, grad, mean, variance []float32, scale, beta1, beta2, rate, epsilon, keep float32)
	// Cell is one step of an LSTM. It replaces gates by their activations, and sets carried = output·mask.
	Cell func(cell, before, output, mask, carried, gates, recurrent []float32)
	// CellGradient undoes Cell. It writes the gates' gradient to dGates, and moves dCell one step back.
	CellGradient func(cell, before, dOutput, mask, dCarried, dCell, gates, dGates []float32)

	// Transpose turns a square of Lanes x Lanes values.
	Transpose func(y []float32, yRow int, x []float32, xRow int)
	// Spread copies consecutive panel-wide pieces of a row to places yPanel apart.
	Spread func(panels int, y []float32, yPanel int, low []float32)
	// Tiles is indexed by rows-1, then by vectors-1.
	Tiles [][TileVectors]Tile

	// The rest work on words that hold two bf16 values. PairTiles is nil where the processor cannot multiply those.
	Pair        func(y, low, high []float32)
	SpreadPairs func(panels int, y []float32, yPanel int, low, high []float32)
	PairTiles   [][TileVectors]Tile
}

// Available lists the sets that this processor runs, fastest first.
func Available() []Set { return append(vectorSets(), portable) }
