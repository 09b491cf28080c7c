package decode

// MaxProjective is the most words that Eisner decodes itself. Its time is cubic, so longer sentences go to MST.
const MaxProjective = 400

// Eisner finds the best tree without crossing arcs (Eisner 1996).
func (dec *Decoder) Eisner(scores []float32, stride, n int, singleRoot bool, heads []int32) {
	if n-1 > MaxProjective {
		dec.MST(scores, stride, n, singleRoot, heads)
		return
	}
	if dec.greedy(scores, stride, n, singleRoot, heads) && !crosses(heads[:n]) {
		return
	}
	c := &dec.chart
	c.fill(scores, stride, n, singleRoot)
	c.traceComplete(0, n-1, heads)
}

func crosses(heads []int32) bool {
	for d := 1; d < len(heads); d++ {
		left, right := min(int32(d), heads[d]), max(int32(d), heads[d])
		for _, h := range heads[left+1 : right] {
			if h < left || h > right {
				return true
			}
		}
	}
	return false
}

// chart holds [n,n] tables of spans, indexed by the head and the span's other end.
type chart struct {
	n                    int
	complete, incomplete []float32
	completeByEnd        []float32 // complete, transposed, so that every inner loop runs along rows
	lastDep, split       []int32   // the choices behind complete and incomplete
}

func (c *chart) fill(scores []float32, stride, n int, singleRoot bool) {
	c.n = n
	c.complete, c.incomplete, c.completeByEnd = resize(c.complete, n*n), resize(c.incomplete, n*n), resize(c.completeByEnd, n*n)
	c.lastDep, c.split = resize(c.lastDep, n*n), resize(c.split, n*n)
	for i := range n {
		c.complete[i*n+i], c.completeByEnd[i*n+i] = 0, 0
	}
	for width := 1; width < n; width++ {
		for i, j := 0, width; j < n; i, j = i+1, j+1 {
			splits := width
			if singleRoot && i == 0 {
				splits = 1 // the root may have no earlier dependent
			}
			at, inside := bestSum(c.complete[i*n+i:][:splits], c.complete[j*n+i+1:])
			c.incomplete[i*n+j], c.split[i*n+j] = inside+finite(scores[j*stride+i]), int32(i+at)
			c.close(i, j, i+1, width)
			if i > 0 {
				c.incomplete[j*n+i], c.split[j*n+i] = inside+finite(scores[i*stride+j]), int32(i+at)
				c.close(j, i, i, width)
			}
		}
	}
}

// close completes the span from head to end, choosing its outermost dependent among count words from first.
func (c *chart) close(head, end, first, count int) {
	at, score := bestSum(c.incomplete[head*c.n+first:][:count], c.completeByEnd[end*c.n+first:])
	c.complete[head*c.n+end], c.completeByEnd[end*c.n+head] = score, score
	c.lastDep[head*c.n+end] = int32(first + at)
}

func bestSum(a, b []float32) (at int, best float32) {
	b = b[:len(a)]
	best = a[0] + b[0]
	for i := range a {
		if sum := a[i] + b[i]; sum > best {
			at, best = i, sum
		}
	}
	return at, best
}

func (c *chart) traceComplete(head, end int, heads []int32) {
	if head == end {
		return
	}
	dep := int(c.lastDep[head*c.n+end])
	heads[dep] = int32(head)
	split := int(c.split[head*c.n+dep])
	c.traceComplete(min(head, dep), split, heads)
	c.traceComplete(max(head, dep), split+1, heads)
	c.traceComplete(dep, end, heads)
}
