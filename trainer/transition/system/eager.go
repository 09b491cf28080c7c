package system

// arcEager is Nivre (2003), with the tree constraint of Nivre and Fernández-González (2014) as an option.
type arcEager struct{ Options }

func (*arcEager) Pair(c *Config) (left, right int32) { return c.StackAt(0), c.BufferAt(0) }

func (a *arcEager) Advance(c *Config) Moves {
	if !a.AllowRoot && len(c.Stack) == 1 && c.buffered() > 0 {
		c.shift()
	}
	if c.buffered() == 0 && (!a.EnforceTree || !returnHeadless(c)) {
		return 0
	}
	top := c.StackAt(0)
	if top == 0 {
		return Shift.onlyIf(true) | RightArc.onlyIf(!a.SingleRoot || c.Rights[0] == 0)
	}
	reducible := c.hasHead(top) || a.AllowReduce && !c.inputDone
	return Shift.onlyIf(!c.inputDone) | RightArc.onlyIf(true) | LeftArc.onlyIf(!c.hasHead(top)) |
		Reduce.onlyIf(reducible && (!a.SingleRoot || c.Head[top] != 0))
}

// returnHeadless puts the topmost headless word back into the buffer, if there is a word below it to be joined with.
func returnHeadless(c *Config) bool {
	for c.hasHead(c.StackAt(0)) {
		c.pop()
	}
	if len(c.Stack) <= 2 {
		return false
	}
	c.inputDone = true
	c.unshift()
	return true
}

func (*arcEager) Apply(c *Config, move Move, label int32) {
	switch move {
	case LeftArc:
		c.attach(c.BufferAt(0), c.pop(), label)
	case RightArc:
		c.attach(c.StackAt(0), c.BufferAt(0), label)
		c.shift()
	case Reduce:
		c.pop()
	default:
		c.shift()
	}
}

func (a *arcEager) Oracle(c *Config, gold *Gold) Move {
	top, front := a.Pair(c)
	switch {
	case gold.hasArc(front, top):
		return LeftArc
	case gold.hasArc(top, front):
		return RightArc
	case (a.AllowReduce || c.hasHead(top)) && gold.linksBefore(front, top, a.AllowRoot):
		return Reduce
	default:
		return Shift
	}
}
