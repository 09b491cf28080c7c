package feature

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/parsetune/parsetune/trainer/transition/system"
)

// Places names addresses by their role, which is the same in every algorithm.
// L(0) and R(0) are the two words that an arc would join; higher numbers lead away from them.
type Places struct{ Algorithm string }

// L is the address of a word on the stack's side.
func (p Places) L(i int) string {
	switch system.FamilyOf(p.Algorithm) {
	case system.Covington:
		return At("Left", i)
	case system.Stack:
		return At("Stack", i+1)
	default:
		return At("Stack", i)
	}
}

// R is the address of a word on the buffer's side.
func (p Places) R(i int) string {
	switch family := system.FamilyOf(p.Algorithm); {
	case family == system.Covington:
		return At("Right", i)
	case family == system.Nivre:
		return At("Input", i)
	case i == 0:
		return At("Stack", 0)
	default:
		return At("Lookahead", i-1)
	}
}

// At is the address of a place in a data structure.
func At(structure string, i int) string { return structure + "[" + strconv.Itoa(i) + "]" }

// Step is the address one step, such as "head", from another.
func Step(step, address string) string { return step + "(" + address + ")" }

// At is the feature that reads the column at an address.
func (c Column) At(address string) string { return "InputColumn(" + string(c) + ", " + address + ")" }

// Gram is the conjunction of the column at several addresses.
func (c Column) Gram(addresses ...string) string {
	parts := make([]string, len(addresses))
	for i, address := range addresses {
		parts[i] = c.At(address)
	}
	return Merge(parts...)
}

// Relation is the feature that reads the label given to the word at an address.
func Relation(address string) string { return "OutputColumn(DEPREL, " + address + ")" }

// AddressOfRelation undoes Relation.
func AddressOfRelation(feature string) (address string, ok bool) {
	address, ok = strings.CutPrefix(feature, "OutputColumn(DEPREL, ")
	return strings.TrimSuffix(address, ")"), ok
}

// Merge is the conjunction of two or three features.
func Merge(parts ...string) string {
	if len(parts) == 3 {
		return "Merge3(" + strings.Join(parts, ", ") + ")"
	}
	return "Merge(" + strings.Join(parts, ", ") + ")"
}

// EachFeat is one indicator for each morphological feature of a word.
func EachFeat(address string) string { return "Split(" + Feats.At(address) + `, \|)` }

// firstFeat is the start of FEATS, since a Split cannot be merged. In Universal Dependencies it is mostly the case, as in Case=Nom.
func firstFeat(address string) string { return "Prefix(" + Feats.At(address) + ", 8)" }

// Ending is the last characters of a word's form.
func Ending(address string, length int) string {
	return fmt.Sprintf("Suffix(%s, %d)", Form.At(address), length)
}

// Distance is how far apart two words are.
func Distance(a, b string) string { return "Distance(" + a + ", " + b + ", 0|1|2|3|5|10)" }

// Valency is how many dependents a word has; side is ldeps or rdeps.
func Valency(address, side string) string { return "NumOf(" + address + ", " + side + ", 0|1|2|3)" }

// Translate carries what has been added to one algorithm's default model, and dropped from it, over to another's.
func Translate(m Model, from, to Places, tag Column) Model {
	const reach = 10
	counterpart := map[string]string{}
	for i := range reach {
		counterpart[from.L(i)], counterpart[from.R(i)] = to.L(i), to.R(i)
	}
	translate := func(features Model) (moved Model) {
		for _, feature := range features {
			whole := true
			feature = position.ReplaceAllStringFunc(feature, func(place string) string {
				whole = whole && counterpart[place] != ""
				return counterpart[place]
			})
			if whole {
				moved = append(moved, feature)
			}
		}
		return moved
	}
	stock := Default(from.Algorithm, tag)
	added, dropped := translate(m.Without(stock.Has)), translate(stock.Without(m.Has))
	return Default(to.Algorithm, tag).Without(dropped.Has).With(added...)
}
