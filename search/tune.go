package search

var tune = struct{ Cap, Choice, Curve, Rel, RelSD, Par, Smooth, Noise, Bowl, BowlOff, Explore float64 }{
	Cap: 1.5, Choice: 0.7, Curve: 1.5, Rel: 5, RelSD: 1.2, Par: 0.3, Smooth: 0.4, Noise: 0.05, Bowl: 12, BowlOff: 8, Explore: 1,
}
