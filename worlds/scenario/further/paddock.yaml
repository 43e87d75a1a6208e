# A small field and one shower: a quick flight in changing weather.
field: {width_m: 600, length_m: 450}
weather:
  - {at_s: 0, visibility_m: 15000, light_lux: 40000, wind_mps: 3}
  - {at_s: 70, visibility_m: 130, light_lux: 6000, wind_mps: 5, ramp_s: 20}
  - {at_s: 190, visibility_m: 15000, light_lux: 40000, wind_mps: 3, ramp_s: 20}
