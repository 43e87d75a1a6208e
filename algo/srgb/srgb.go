// Package srgb converts between linear light and gamma-coded pixel values,
// both on a scale of 0 to 1 (IEC 61966-2-1).
package srgb

import (
	"math"
	"sync"
)

// Decode returns the linear light of a coded value.
func Decode(coded float64) float64 {
	if coded <= 0.04045 {
		return coded / 12.92
	}
	return math.Pow((coded+0.055)/1.055, 2.4)
}

// Encode returns the coded value of linear light, clipped to 0..1.
func Encode(linear float64) float64 {
	if linear <= 0.0031308 {
		return max(0, linear*12.92)
	}
	return min(1, 1.055*math.Pow(linear, 1/2.4)-0.055)
}

// Linear8 is Decode for each 8-bit value.
var Linear8 = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(Decode(float64(i) / 255))
	}
	return table
}()

// Encode8 is the 8-bit value of linear light from 0 to 1, by a table.
func Encode8(linear float32) uint8 {
	table := encoded8()
	return table[min(uint(linear*float32(len(table)-1)+0.5), uint(len(table)-1))]
}

var encoded8 = sync.OnceValue(func() *[1 << 13]uint8 {
	var table [1 << 13]uint8
	for i := range table {
		table[i] = uint8(255*Encode(float64(i)/float64(len(table)-1)) + 0.5)
	}
	return &table
})

// Luminance weighs linear red, green and blue as ITU-R BT.709 does.
func Luminance[T float32 | float64](r, g, b T) T { return 0.2126*r + 0.7152*g + 0.0722*b }
