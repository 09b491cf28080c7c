package lemma

import "testing"

func TestRulesCarryOverToOtherWords(t *testing.T) {
	for _, c := range []struct{ form, lemma, other, want string }{
		{"Ponies", "pony", "cities", "city"},
		{"gemacht", "machen", "gelacht", "lachen"},
		{"Pécsen", "Pécs", "Bécsen", "Bécs"},
		{"went", "go", "Went", "go"},
		{"went", "go", "walked", ""},
		{"cats", "cat", "s", ""},
	} {
		rule, got := Named(Between(c.form, c.lemma).String()), ""
		if own := rule.Apply(NewForm(c.form)); own != c.lemma {
			t.Errorf("the rule from %s to %s gives %s", c.form, c.lemma, own)
		}
		if rule.Fits(NewForm(c.other)) {
			got = rule.Apply(NewForm(c.other))
		}
		if got != c.want {
			t.Errorf("the rule from %s to %s turns %s into %q, want %q", c.form, c.lemma, c.other, got, c.want)
		}
	}
}
