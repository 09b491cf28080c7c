package kernel

import "testing"

// BenchmarkTile is the ceiling for every product: the largest tile, with its operands in the first-level cache.
func BenchmarkTile(b *testing.B) {
	const depth = 128
	for _, set := range Available() {
		width := TileVectors * set.Lanes
		measure := func(name string, tiles [][TileVectors]Tile, productsPerWord int) {
			rows := len(tiles)
			a, panel, c := make([]float32, rows*depth), make([]float32, depth*width), make([]float32, rows*width)
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					tiles[rows-1][TileVectors-1](depth, a, depth, 1, panel, c, width, c, width)
				}
				b.ReportMetric(float64(2*productsPerWord*rows*width*depth*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
		if measure(set.Name, set.Tiles, 1); set.PairTiles != nil {
			measure(set.Name+"-bf16", set.PairTiles, 2)
		}
	}
}
