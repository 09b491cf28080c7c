package system

// covington is Covington (2001) as in Nivre (2008): each word is compared with those before it, nearest first.
type covington struct {
	Options
	projective bool
}

func (*covington) Pair(c *Config) (left, right int32) { return c.Left, c.Next }

func (v *covington) Advance(c *Config) Moves {
	if c.Left < 0 || c.Left == 0 && !v.AllowRoot {
		c.Left = c.Next
		c.Next++
	}
	if c.Next >= c.None {
		return 0
	}
	secondRoot := v.SingleRoot && c.Left == 0 && c.Rights[0] > 0
	return NoArc.onlyIf(true) | Shift.onlyIf(v.AllowShift) | LeftArc.onlyIf(c.Left != 0 && !c.hasHead(c.Left)) |
		RightArc.onlyIf(!c.hasHead(c.Next) && !secondRoot)
}

func (v *covington) Apply(c *Config, move Move, label int32) {
	left, right := v.Pair(c)
	if move.IsArc() {
		head, dep := left, right
		if move == LeftArc {
			head, dep = right, left
		}
		c.attach(head, dep, label)
		c.component[c.find(dep)] = c.find(head)
	}
	switch {
	case v.projective && move == NoArc && c.hasHead(left):
		c.Left = c.Head[left]
	case move == Shift || v.projective && move != LeftArc:
		c.Left = -1
	default:
		for c.Left--; c.Left >= 0 && !c.joinable(c.Left, right); {
			c.Left--
		}
	}
}

func (v *covington) Oracle(c *Config, gold *Gold) Move {
	left, right := v.Pair(c)
	switch {
	case gold.hasArc(right, left):
		return LeftArc
	case gold.hasArc(left, right):
		return RightArc
	case v.AllowShift && !gold.linksBefore(right, left, v.AllowRoot):
		return Shift
	default:
		return NoArc
	}
}

func (c *Config) joinable(a, b int32) bool {
	return (!c.hasHead(a) || !c.hasHead(b)) && c.find(a) != c.find(b)
}

func (c *Config) find(word int32) int32 {
	if c.component[word] == c.None {
		return word
	}
	c.component[word] = c.find(c.component[word])
	return c.component[word]
}
