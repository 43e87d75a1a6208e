# A small field, over which fog comes down soon after the start.
field: {width_m: 300, length_m: 240}
weather:
  - {at_s: 0, visibility_m: 15000, light_lux: 40000, wind_mps: 3}
  - {at_s: 25, visibility_m: 130, light_lux: 20000, wind_mps: 3, ramp_s: 10}
