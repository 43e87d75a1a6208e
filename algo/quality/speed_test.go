package quality

import (
	"math/rand/v2"
	"testing"
)

func BenchmarkMosaic(b *testing.B) {
	data := make([]byte, 192*144)
	for i := range data {
		data[i] = byte(110 + rand.IntN(10) + i/192/7%3*5 + i/11%3*5)
	}
	f, _ := NewFrame("mono8", 192, 144, 192, false, data)
	var m Spectral
	b.ReportAllocs()
	for b.Loop() {
		m.Measure(&f, Hints{WindowPx: 48})
	}
}
