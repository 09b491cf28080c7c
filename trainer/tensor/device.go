package tensor

// Gradient is the backward pass of one operation. It reads the Grad of the operation's outputs and adds to the
// Grad of each input that has one. It runs at most once, before the next Reset.
type Gradient func()

// Device computes on matrices. One goroutine uses it at a time. Operations overwrite their outputs, which never
// overlap their inputs. Any matrix may be a strided view. Index slices stay unchanged until Reset.
//
// A wrong shape is a bug and panics. A failure of the hardware is kept for Err, and later operations do nothing.
type Device interface {
	Memory
	Operations
	Optimiser

	// Name is "cpu", "cuda" or "reference".
	Name() string
	// Describe names the hardware and the precision of products, for people.
	Describe() string
	// Err is the first failure, such as a lack of memory or a CUDA fault.
	Err() error
	// Close releases all memory and threads.
	Close() error
}

// Memory holds a device's matrices.
type Memory interface {
	// Alloc returns a dense matrix of zeros that lasts until Free or Close.
	Alloc(rows, cols int) Matrix
	// Free releases a matrix that Alloc returned.
	Free(m Matrix)
	// Scratch returns a dense matrix of unspecified values that lasts until Reset.
	Scratch(rows, cols int) Matrix
	// Reset takes back all scratch memory.
	Reset()
	// Zero clears m.
	Zero(m Matrix)
	// Write copies dense row-major values into m. The caller may reuse values at once.
	Write(m Matrix, values []float32)
	// Read waits for the device, and copies m into dense row-major values.
	Read(values []float32, m Matrix)
}

// Operations are the network's building blocks. Shapes are given as [rows,cols].
type Operations interface {
	// Linear sets y [n,m] = x [n,k] · w [k,m] + bias [1,m]. The bias may be absent.
	Linear(y, x, w, bias Tensor) Gradient
	// Gather sets row i of y to row index[i] of table, or to zeros where index[i] is negative.
	Gather(y, table Tensor, index []int32) Gradient
	// Add sets y = a + b. With b absent it copies a.
	Add(y, a, b Tensor) Gradient
	// Multiply sets y = a ⊙ b.
	Multiply(y, a, b Tensor) Gradient
	// ReLU sets y = max(x, leak·x), for a leak in [0,1).
	ReLU(y, x Tensor, leak float32) Gradient
	// Noise fills mask with a dropout mask: element (i,j) is 1/(1-rate) where Kept(seed, i·Cols+j, rate), else 0.
	Noise(mask Matrix, rate float32, seed uint32)
	// Mask sets row i of y to row i of x ⊙ row index[i] of mask.
	Mask(y, x Tensor, mask Matrix, index []int32) Gradient
	// LSTM runs one whole recurrent layer.
	LSTM(layer LSTM) Gradient
	// Pool sets row s of y [sequences,k] to the mean of sequence s's rows of x [n,k], weighted by the softmax of
	// scores [n,1] over that sequence.
	Pool(y, x, scores Tensor, over Sequences) Gradient
	// Arcs rates each row of a sequence as the head of each other. For the word at position p, which is row i,
	// y[i,j] = dep[i] · head[the sequence's row j] + distance[i, DistanceBucket(p,j)]. y is [n, over.Longest()],
	// and holds Impossible past the sequence's end. distance [n,DistanceBuckets] may be absent.
	Arcs(y, dep, head, distance Tensor, over Sequences) Gradient
	// Bilinear sets y[i,l] = Σ a[i,p] · w[p, l·k+q] · b[i,q], for a [n,j], b [n,k], w [j,labels·k], y [n,labels].
	Bilinear(y, a, w, b Tensor) Gradient
	// SoftmaxLoss adds weight · Σ -log softmax(scores[i])[targets[i]] to loss [1,1], skipping rows whose target is
	// negative. Its Gradient takes the gradient of the loss to be 1.
	SoftmaxLoss(loss Matrix, scores Tensor, targets []int32, weight float32) Gradient
}

// LSTM is the operands of a recurrent layer with d directions (1 or 2) and h units in each. The second direction
// reads each sequence backwards. States start at zero. With gates in the order input, forget, candidate, output:
//
//	i, f, g, o = x·Input + (previous output ⊙ Mask)·Recurrent + Bias
//	cell       = σ(f) ⊙ previous cell + σ(i) ⊙ tanh(g)
//	output     = σ(o) ⊙ tanh(cell)
type LSTM struct {
	Output    Tensor // [n, d·h]
	Final     Tensor // [sequences, d·h], each direction's last cell; may be absent
	X         Tensor // [n, k]
	Input     Tensor // [k, d·4h]
	Recurrent Tensor // [h, d·4h]
	Bias      Tensor // [1, d·4h]
	Mask      Matrix // [sequences, d·h], recurrent dropout; may be absent
	Over      Sequences
}

// Shape gives the number of directions and of units in each.
func (l *LSTM) Shape() (directions, units int) {
	return l.Output.Cols / l.Recurrent.Rows, l.Recurrent.Rows
}

// Optimiser updates weights. All its matrices have one row.
type Optimiser interface {
	// Step applies one update of Adam to weights, and clears their gradient.
	Step(weights Tensor, mean, variance Matrix, adam Adam)
	// Blend moves average towards weights: average += share · (weights - average).
	Blend(average, weights Matrix, share float32)
}

// Adam is the constants of one update. With g the gradient, scaled down to the length Clip if it is longer:
//
//	mean     = Beta1·mean + (1-Beta1)·g
//	variance = Beta2·variance + (1-Beta2)·g²
//	weight   = Keep·weight - Rate·mean/(√variance + Epsilon)
type Adam struct {
	Rate, Beta1, Beta2, Epsilon float32 // Rate includes the correction for the moments' zero start
	Keep                        float32 // below 1 for weight decay
	Clip                        float32 // 0 for none
}

// Impossible is the score of a head that does not exist. Its exponential is zero.
const Impossible = -1e30

const (
	// FarthestDistance is the distance from which on all heads in one direction share a bucket.
	FarthestDistance = 15
	// DistanceBuckets counts the signed distances, and the root, which has the last bucket.
	DistanceBuckets = 2*FarthestDistance + 2
)

// DistanceBucket classes the arc between two positions of a sequence, in which position 0 is the root.
func DistanceBucket(dependent, head int) int {
	if head == 0 {
		return DistanceBuckets - 1
	}
	return FarthestDistance + max(-FarthestDistance, min(FarthestDistance, head-dependent))
}

// Kept decides one element of a dropout mask. It is a hash, so that every device draws the same mask.
func Kept(seed, element uint32, rate float32) bool {
	x := element*0x9e3779b1 + seed
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return float32(x>>8) >= rate*(1<<24)
}
