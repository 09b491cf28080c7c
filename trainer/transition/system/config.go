package system

import "slices"

// Config is a parse in progress. Node 0 is the root, the words follow, and the last node, None, stands for no word.
// None is its own head and dependent, so steps through the tree need no checks.
type Config struct {
	None              int32
	Head, Label       []int32 // None and 0 until attached
	LeftDep, RightDep []int32 // the outermost dependent on each side
	Lefts, Rights     []int32 // how many dependents on each side

	Stack    []int32
	Returned []int32 // words put back into the buffer, its front last
	Next     int32   // the first word that has never been shifted
	Left     int32   // Covington: the word that is being compared with Next

	component []int32 // Covington: a union-find forest of the connected words
	inputDone bool    // arc-eager: words are returning to the buffer
}

// Reset starts the parse of a sentence of the given length.
func (c *Config) Reset(words int) {
	c.None = int32(words + 1)
	nodes := words + 2
	c.Head, c.LeftDep, c.RightDep = filled(c.Head, nodes, c.None), filled(c.LeftDep, nodes, c.None), filled(c.RightDep, nodes, c.None)
	c.Label, c.Lefts, c.Rights = filled(c.Label, nodes, 0), filled(c.Lefts, nodes, 0), filled(c.Rights, nodes, 0)
	c.component = filled(c.component, nodes, c.None)
	c.Stack, c.Returned = append(c.Stack[:0], 0), c.Returned[:0]
	c.Next, c.Left, c.inputDone = 1, 0, false
}

func filled(buffer []int32, n int, value int32) []int32 {
	buffer = slices.Grow(buffer[:0], n)[:n]
	for i := range buffer {
		buffer[i] = value
	}
	return buffer
}

// StackAt returns the word i places below the top of the stack.
func (c *Config) StackAt(i int) int32 { return c.fromEnd(c.Stack, i) }

// ReturnedAt returns word i among those put back into the buffer.
func (c *Config) ReturnedAt(i int) int32 { return c.fromEnd(c.Returned, i) }

// LookaheadAt returns word i among those never shifted.
func (c *Config) LookaheadAt(i int) int32 { return min(c.Next+int32(i), c.None) }

// BufferAt returns word i of the whole buffer.
func (c *Config) BufferAt(i int) int32 {
	if i < len(c.Returned) {
		return c.ReturnedAt(i)
	}
	return c.LookaheadAt(i - len(c.Returned))
}

func (c *Config) fromEnd(words []int32, i int) int32 {
	if i >= len(words) {
		return c.None
	}
	return words[len(words)-1-i]
}

func (c *Config) buffered() int { return len(c.Returned) + int(c.None-c.Next) }

func (c *Config) hasHead(word int32) bool { return c.Head[word] != c.None }

func (c *Config) pop() int32 {
	top := c.Stack[len(c.Stack)-1]
	c.Stack = c.Stack[:len(c.Stack)-1]
	return top
}

func (c *Config) takeFront() int32 {
	front := c.BufferAt(0)
	if n := len(c.Returned); n > 0 {
		c.Returned = c.Returned[:n-1]
	} else {
		c.Next++
	}
	return front
}

func (c *Config) shift() { c.Stack = append(c.Stack, c.takeFront()) }

func (c *Config) unshift() { c.Returned = append(c.Returned, c.pop()) }

func (c *Config) attach(head, dep, label int32) {
	c.Head[dep], c.Label[dep] = head, label
	if dep < head {
		c.LeftDep[head] = min(c.LeftDep[head], dep)
		c.Lefts[head]++
		return
	}
	if c.Rights[head] == 0 || dep > c.RightDep[head] {
		c.RightDep[head] = dep
	}
	c.Rights[head]++
}
