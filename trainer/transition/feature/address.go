package feature

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/parsetune/parsetune/trainer/transition/system"
)

// address finds a word: at a place in a data structure, or one step from an earlier address.
type address struct {
	op  addressOp
	arg int
}

type addressOp uint8

const (
	inStack addressOp = iota
	inBuffer
	inReturned
	inLookahead
	inLeft
	inLeftContext
	inRightContext
	toHead
	toLeftDep
	toRightDep
	toRightDepOfWord
	toPredecessor
	toSuccessor
	toLeftSibling
	toRightSibling
	toAncestor
	toProperAncestor
	toLeftDescendant
	toProperLeftDescendant
	toRightDescendant
	toProperRightDescendant
)

var structures = map[system.Family]map[string]addressOp{
	system.Nivre:     {"Stack": inStack, "Input": inBuffer},
	system.Stack:     {"Stack": inStack, "Input": inReturned, "Lookahead": inLookahead},
	system.Covington: {"Left": inLeft, "Right": inLookahead, "LeftContext": inLeftContext, "RightContext": inRightContext},
}

var steps = map[string]addressOp{
	"head": toHead, "ldep": toLeftDep, "rdep": toRightDep, "rdep2": toRightDepOfWord, "pred": toPredecessor, "succ": toSuccessor,
	"lsib": toLeftSibling, "rsib": toRightSibling, "anc": toAncestor, "panc": toProperAncestor,
	"ldesc": toLeftDescendant, "pldesc": toProperLeftDescendant, "rdesc": toRightDescendant, "prdesc": toProperRightDescendant,
}

var position = regexp.MustCompile(`\b(Stack|Input|Lookahead|Left|Right|LeftContext|RightContext)\[(\d{1,3})\]`)

func (c *compiler) address(t term) (int, error) {
	if step, known := steps[t.name]; known && len(t.args) == 1 {
		from, err := c.address(t.args[0])
		return intern(&c.addresses, address{step, from}), err
	}
	match := position.FindStringSubmatch(t.name)
	if match == nil || match[0] != t.String() {
		return 0, fmt.Errorf("%q is not the address of a word", t)
	}
	op, known := c.structures[match[1]]
	if !known && c.structures != nil {
		return 0, fmt.Errorf("the algorithm has no %s", match[1])
	}
	index, _ := strconv.Atoi(match[2])
	return intern(&c.addresses, address{op, index}), nil
}

func intern[T comparable](list *[]T, item T) int {
	if at := slices.Index(*list, item); at >= 0 {
		return at
	}
	*list = append(*list, item)
	return len(*list) - 1
}

// locate sets words[i] to the word at addresses[i].
func locate(addresses []address, c *system.Config, words []int32) {
	for i, a := range addresses {
		switch a.op {
		case inStack:
			words[i] = c.StackAt(a.arg)
		case inBuffer:
			words[i] = c.BufferAt(a.arg)
		case inReturned:
			words[i] = c.ReturnedAt(a.arg)
		case inLookahead:
			words[i] = c.LookaheadAt(a.arg)
		case inLeft:
			if words[i] = c.Left - int32(a.arg); words[i] < 0 {
				words[i] = c.None
			}
		case inLeftContext:
			words[i] = between(c, c.Left+1, 1, a.arg)
		case inRightContext:
			words[i] = between(c, c.Next-1, -1, a.arg)
		case toHead:
			words[i] = c.Head[words[a.arg]]
		case toLeftDep:
			words[i] = c.LeftDep[words[a.arg]]
		case toRightDep:
			words[i] = c.RightDep[words[a.arg]]
		default:
			words[i] = walk(c, a.op, words[a.arg])
		}
	}
}

// between finds a word between Covington's two words that has no head in that span.
func between(c *system.Config, word, direction int32, skip int) int32 {
	for ; c.Left < word && word < c.Next; word += direction {
		if head := c.Head[word]; head < c.Left || head > c.Next {
			if skip--; skip < 0 {
				return word
			}
		}
	}
	return c.None
}

func walk(c *system.Config, op addressOp, word int32) int32 {
	if word == 0 || word == c.None {
		return c.None
	}
	switch op {
	case toRightDepOfWord:
		return c.RightDep[word]
	case toPredecessor:
		return word - 1
	case toSuccessor:
		return word + 1
	case toLeftSibling:
		return sibling(c, word, -1)
	case toRightSibling:
		return sibling(c, word, 1)
	case toAncestor:
		return furthest(c, c.Head, word)
	case toProperAncestor:
		return furthest(c, c.Head, c.Head[word])
	case toLeftDescendant:
		return furthest(c, c.LeftDep, word)
	case toProperLeftDescendant:
		return furthest(c, c.LeftDep, c.LeftDep[word])
	case toRightDescendant:
		return furthest(c, c.RightDep, word)
	default:
		return furthest(c, c.RightDep, c.RightDep[word])
	}
}

func sibling(c *system.Config, word, direction int32) int32 {
	head := c.Head[word]
	for word += direction; head != c.None && word != head && 0 < word && word < c.None; word += direction {
		if c.Head[word] == head {
			return word
		}
	}
	return c.None
}

func furthest(c *system.Config, link []int32, word int32) int32 {
	for link[word] != c.None {
		word = link[word]
	}
	return word
}
