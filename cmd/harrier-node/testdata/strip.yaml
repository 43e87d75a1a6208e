# Two or three short lines, in mist that hides the markers from the greatest height.
field: {width_m: 200, length_m: 130}
weather:
  - {at_s: 0, visibility_m: 200, light_lux: 20000, wind_mps: 2}
