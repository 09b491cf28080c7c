package feature

import "github.com/parsetune/parsetune/trainer/transition/system"

// The names of the stock models.
const (
	NameDefault = "default"
	NameRich    = "rich"
)

// Resolve gives the stock model with that name, or else parses text.
func Resolve(text, algorithm string, columns Columns) (Model, error) {
	switch text {
	case NameDefault:
		return Default(algorithm, columns.Tag), nil
	case NameRich:
		return Rich(algorithm, columns), nil
	default:
		return Parse(text)
	}
}

// Default is MaltParser's model for an algorithm under LIBLINEAR.
func Default(algorithm string, tag Column) Model {
	at := Places{algorithm}
	l1, l0, r0, r1, r2, r3 := at.L(1), at.L(0), at.R(0), at.R(1), at.R(2), at.R(3)
	m := Model{
		tag.At(l1), tag.At(l0), tag.At(r0), tag.At(r1), tag.At(r2), tag.At(r3),
		tag.Gram(l0, r0), tag.Gram(l1, l0, r0), tag.Gram(l0, r0, r1), tag.Gram(r0, r1, r2), tag.Gram(r1, r2, r3),
		Form.At(l0), Form.At(r0), Form.At(r1),
	}
	leftmost := func(word string) string { return Relation(Step("ldep", word)) }
	rightmost := func(word string) string { return Relation(Step("rdep", word)) }
	m = append(m, leftmost(l0), rightmost(l0), leftmost(r0), Merge(tag.At(l0), leftmost(l0), rightmost(l0)))
	if algorithm == system.NivreEager || system.FamilyOf(algorithm) == system.Covington {
		m = append(m, Relation(l0), Merge(tag.At(l0), Relation(l0)), Merge(tag.At(r0), leftmost(r0)))
	} else {
		m = append(m, rightmost(r0), Merge(tag.At(r0), leftmost(r0), rightmost(r0)))
	}
	if system.FamilyOf(algorithm) != system.Stack {
		m = append(m, Form.At(Step("head", l0)))
	}
	if algorithm == system.CovNonProj {
		m = append(m, tag.At("LeftContext[0]"), tag.At("RightContext[0]"), Relation(r0), Merge(tag.At(r0), Relation(r0)))
	}
	if system.Swaps(algorithm) {
		m = append(m, tag.At("Input[0]"))
	}
	return m
}

// Rich is the default model with every group of Extensions.
func Rich(algorithm string, columns Columns) Model {
	m := Default(algorithm, columns.Tag)
	for _, group := range Extensions(algorithm, columns) {
		m = m.With(group.Features...)
	}
	return m
}

// Group is features that are tried together.
type Group struct {
	Name     string
	Features Model
}

// Extensions lists what helps on most treebanks beyond MaltParser's defaults. Many follow Zhang and Nivre (2011).
func Extensions(algorithm string, columns Columns) []Group {
	at, tag := Places{algorithm}, columns.Tag
	l1, l0, r0, r1, r2 := at.L(1), at.L(0), at.R(0), at.R(1), at.R(2)
	pl, pr, distance := tag.At(l0), tag.At(r0), Distance(l0, r0)
	lexeme := Form
	if columns.Lemma {
		lexeme = Lemma
	}
	var groups []Group
	add := func(possible bool, name string, features ...string) {
		if possible {
			groups = append(groups, Group{name, features})
		}
	}
	add(columns.Feats, "morphology", EachFeat(l0), EachFeat(r0), EachFeat(r1))
	add(columns.Lemma, "lemmas", Lemma.At(l0), Lemma.At(r0))
	add(true, "suffixes", Ending(l0, 2), Ending(r0, 2), Ending(l0, 3), Ending(r0, 3))
	add(true, "distance", distance, Merge(pl, pr, distance))
	add(true, "valency", Merge(pl, Valency(l0, "ldeps")), Merge(pl, Valency(l0, "rdeps")), Merge(pr, Valency(r0, "ldeps")))
	add(true, "dependents' tags",
		tag.Gram(l0, r0, Step("ldep", l0)), tag.Gram(l0, r0, Step("rdep", l0)), tag.Gram(l0, r0, Step("ldep", r0)))
	add(true, "dependents' forms", Form.At(Step("ldep", l0)), Form.At(Step("rdep", l0)), Form.At(Step("ldep", r0)))
	add(true, "forms with tags", Merge(Form.At(l0), pr), Merge(pl, Form.At(r0)), Merge(pr, Form.At(r1)))
	add(columns.Feats, "morphology with tags", Merge(Feats.At(l0), pl, pr), Merge(pl, pr, Feats.At(r0)))
	add(true, "inner neighbours", tag.Gram(l0, Step("succ", l0), r0), tag.Gram(l0, Step("pred", r0), r0))
	add(true, "outer neighbours", tag.Gram(Step("pred", l0), l0), Form.At(Step("pred", l0)), Form.At(Step("pred", r0)))
	add(true, "deeper stack", tag.At(at.L(2)), tag.Gram(at.L(2), l1, l0), Form.At(l1), tag.Gram(l1, r0))
	add(columns.Feats, "wider morphology", EachFeat(l1), EachFeat(r2))
	add(true, "next word", tag.Gram(r0, r1), Ending(r1, 2), tag.Gram(l0, r0, r2), Merge(pl, pr, Form.At(r1)))
	add(true, "labels with both tags",
		Merge(pl, pr, Relation(Step("ldep", l0))), Merge(pl, pr, Relation(Step("ldep", r0))),
		Merge(pl, Relation(Step("ldep", l0)), Relation(Step("rsib", Step("ldep", l0)))),
		Merge(pr, Relation(Step("ldep", r0)), Relation(Step("rsib", Step("ldep", r0)))))
	add(columns.Lemma, "lemmas with tags", Merge(Lemma.At(l0), pr), Merge(pl, Lemma.At(r0)), Lemma.At(r1), Lemma.Gram(l0, r0))
	add(columns.Feats, "morphology with the next word",
		Merge(pl, pr, Feats.At(r1)), Merge(Feats.At(l0), pl, tag.At(r1)), Merge(pr, Feats.At(r0), tag.At(r1)))
	add(columns.Feats, "dependents' morphology", EachFeat(Step("rdep", l0)), EachFeat(Step("rdep", r0)))
	cl, cr := firstFeat(l0), firstFeat(r0)
	add(columns.Feats, "case", Merge(cl, pl, pr), Merge(cr, pl, pr), Merge(cl, cr, pl), Merge(cl, cr, pr),
		Merge(cr, firstFeat(r1), pr), Merge(cl, firstFeat(r1), pr), Merge(firstFeat(l1), cl, pr),
		Merge(cl, lexeme.At(r0)), Merge(cr, lexeme.At(l0)))
	formWithTags := func(address string) string { return Merge(pl, pr, Form.At(address)) }
	beforeRight := Step("pred", Step("ldesc", r0))
	add(true, "edges of the phrases", Merge(pl, pr, tag.At(beforeRight)), Merge(pr, Form.At(beforeRight)),
		formWithTags(Step("ldesc", l0)), formWithTags(Step("rdesc", l0)), formWithTags(Step("ldesc", r0)))
	add(true, "context with both tags", formWithTags(l1), formWithTags(Step("succ", l0)), formWithTags(Step("pred", r0)),
		Merge(pl, pr, Relation(Step("rdep", l0))), Merge(pl, pr, Relation(Step("rdep", r0))), Merge(lexeme.At(l0), Form.At(Step("ldep", r0))))
	other := columns.OtherTag
	add(other != "", "other tags", other.At(l0), other.At(r0), other.At(r1), other.Gram(l0, r0), other.Gram(l0, r0, r1), other.Gram(l1, l0, r0))
	return groups
}
