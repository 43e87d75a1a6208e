// Harrier chooses a survey helicopter's speed and altitude in flight.
package main

import "harrier/cmd/cli"

func main() { cli.Main() }
