# Dark, windy and murky at once, with no warning, over a long narrow field.
field: {width_m: 600, length_m: 2400}
wind_from_deg: 200
weather:
  - {at_s: 0, visibility_m: 9000, light_lux: 25000, wind_mps: 4}
  - {at_s: 250, visibility_m: 350, light_lux: 700, wind_mps: 9, ramp_s: 8}
  - {at_s: 650, visibility_m: 4000, light_lux: 15000, wind_mps: 5, ramp_s: 90}
