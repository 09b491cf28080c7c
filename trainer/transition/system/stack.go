package system

// stack is Nivre (2009): arcs join the top two words of the stack, and Swap reorders words so that arcs may cross.
type stack struct {
	Options
	swaps, lazy bool
}

func (*stack) Pair(c *Config) (left, right int32) { return c.StackAt(1), c.StackAt(0) }

func (s *stack) Advance(c *Config) Moves {
	if len(c.Stack) == 1 {
		if c.buffered() == 0 {
			return 0
		}
		c.shift()
	}
	below, top := s.Pair(c)
	more := c.buffered() > 0
	return Shift.onlyIf(more) | LeftArc.onlyIf(below != 0) | RightArc.onlyIf(!s.SingleRoot || below != 0 || !more) |
		Swap.onlyIf(s.swaps && below != 0 && below < top)
}

func (s *stack) Apply(c *Config, move Move, label int32) {
	below, top := s.Pair(c)
	switch {
	case move == LeftArc:
		c.attach(top, below, label)
		c.pop()
		c.Stack[len(c.Stack)-1] = top
	case move == RightArc:
		c.attach(below, c.pop(), label)
	case move == Swap:
		c.pop()
		c.unshift()
		c.Stack = append(c.Stack, top)
	case c.buffered() > 0:
		c.shift()
	default:
		c.pop() // the oracle gives up on a word that only a crossing arc could attach
	}
}

func (s *stack) Oracle(c *Config, gold *Gold) Move {
	below, top := s.Pair(c)
	switch {
	case s.swaps && gold.outOfOrder(below, top) && (!s.lazy || !gold.samePiece(top, c.BufferAt(0))):
		return Swap
	case gold.hasArc(top, below) && gold.collected(c, below):
		return LeftArc
	case gold.hasArc(below, top) && gold.collected(c, top):
		return RightArc
	default:
		return Shift
	}
}
