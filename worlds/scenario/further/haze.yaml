# Haze that thickens so slowly that no moment looks like a change.
field: {width_m: 1300, length_m: 1300}
weather:
  - {at_s: 0, visibility_m: 1500, light_lux: 30000, wind_mps: 3}
  - {at_s: 60, visibility_m: 200, light_lux: 12000, wind_mps: 2, ramp_s: 1200}
