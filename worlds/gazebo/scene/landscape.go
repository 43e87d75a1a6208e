package scene

import (
	"fmt"
	"strings"

	"harrier/worlds/ground"
)

// Landscape is the character of a world, which is laid out afresh round each field.
type Landscape struct {
	Name string
	// Slope is the ground's rise over its run, away from the landing pad.
	Slope float64
	// covers are drawn evenly for each parcel.
	covers                           []ground.Cover
	parcelM                          float64
	treesPerHectare, barnsPerHectare float64
}

var landscapes = []Landscape{
	{
		Name: "farmland", parcelM: 130,
		covers: []ground.Cover{ground.Meadow, ground.Meadow, ground.Crop, ground.Crop, ground.Stubble, ground.Ploughed},
	},
	{
		// Half of it is nearly featureless, which must not pass for fog.
		Name: "wetland", parcelM: 220,
		covers: []ground.Cover{ground.Water, ground.Water, ground.Ploughed, ground.Meadow, ground.Meadow, ground.Wood},
	},
	{
		Name: "hillside", parcelM: 100, Slope: 0.05, treesPerHectare: 4, barnsPerHectare: 0.3,
		covers: []ground.Cover{ground.Meadow, ground.Meadow, ground.Wood, ground.Crop, ground.Stubble},
	},
}

// Names lists the landscapes. The first is the default.
func Names() []string {
	names := make([]string, len(landscapes))
	for i, l := range landscapes {
		names[i] = l.Name
	}
	return names
}

// Named returns a landscape, or the default for an empty name.
func Named(name string) (Landscape, error) {
	for _, l := range landscapes {
		if name == "" || strings.EqualFold(name, l.Name) {
			return l, nil
		}
	}
	return Landscape{}, fmt.Errorf("unknown world %q: use one of %s", name, strings.Join(Names(), ", "))
}
