package neural

import (
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// speller is the character model. It gives each distinct form of a batch a vector.
type speller struct {
	chars     *weight
	lstm      lstm
	attention *weight // nil when the LSTM reads in both directions
	out       dense
}

func (w *weights) speller(s *shape, chars vocabulary) *speller {
	m := &speller{chars: w.embedding(chars, s.CharDim)}
	if s.CharModel == settings.CharAttention {
		m.lstm, m.attention = w.lstm(s.CharDim, s.CharHidden, 1), w.declare(s.CharHidden, 1, 0)
	} else {
		m.lstm = w.lstm(s.CharDim, s.CharHidden, 2)
	}
	m.out = w.dense(2*s.CharHidden, s.WordDim)
	return m
}

func (m *speller) apply(p *pass) tensor.Tensor {
	chars := p.Gather(m.chars.Tensor, p.forget(p.charRows, p.rates.CharDropout)) // [chars, char_dim]
	if m.attention == nil {
		h, _ := m.lstm.apply(p, chars, p.spellings)
		units := h.Cols / 2
		return m.out.apply(p, p.Join(p.Gather(h.Columns(0, units), p.lastChars), p.Gather(h.Columns(units, units), p.firstChars)))
	}
	// Equations 12 to 16: attention over the states, beside the last cell.
	drop := func(x tensor.Tensor) tensor.Tensor {
		return p.Mask(x, p.noise(p.spellings.Count(), x.Cols, p.rates.Dropout), p.spellingOf)
	}
	h, lastCell := m.lstm.apply(p, drop(chars), p.spellings)
	scores := p.Linear(drop(h), m.attention.Tensor, tensor.Tensor{})
	return m.out.apply(p, p.Join(p.Pool(h, scores, p.spellings), lastCell))
}
