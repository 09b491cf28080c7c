package system

// arcStandard is Nivre (2004): arcs join the top of the stack and the front of the buffer, bottom-up.
type arcStandard struct{ Options }

func (*arcStandard) Pair(c *Config) (left, right int32) { return c.StackAt(0), c.BufferAt(0) }

func (a *arcStandard) Advance(c *Config) Moves {
	if !a.AllowRoot && len(c.Stack) == 1 && c.buffered() > 0 {
		c.shift()
	}
	if c.buffered() == 0 {
		return 0
	}
	last, atRoot := c.buffered() == 1, len(c.Stack) == 1
	return Shift.onlyIf(!a.SingleRoot || !last) | LeftArc.onlyIf(!atRoot) | RightArc.onlyIf(!a.SingleRoot || !atRoot || last)
}

func (*arcStandard) Apply(c *Config, move Move, label int32) {
	switch move {
	case LeftArc:
		c.attach(c.BufferAt(0), c.pop(), label)
	case RightArc:
		c.attach(c.StackAt(0), c.takeFront(), label)
		if len(c.Stack) > 1 {
			c.unshift()
		}
	default:
		c.shift()
	}
}

func (a *arcStandard) Oracle(c *Config, gold *Gold) Move {
	top, front := a.Pair(c)
	switch {
	case gold.hasArc(front, top):
		return LeftArc
	case gold.hasArc(top, front) && c.RightDep[front] == gold.tree.RightDep[front]:
		return RightArc
	default:
		return Shift
	}
}
