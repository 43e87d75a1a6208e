# Two pools of mist and a cloud's shadow on an overcast evening.
field: {width_m: 1400, length_m: 900}
weather:
  - {at_s: 0, visibility_m: 3000, light_lux: 3000, wind_mps: 3}
patches:
  - {x_m: 250, y_m: 200, radius_m: 150, edge_m: 80, visibility_m: 140}
  - {x_m: 1000, y_m: 700, radius_m: 200, edge_m: 150, visibility_m: 220}
  - {x_m: 800, y_m: 200, radius_m: 200, edge_m: 100, light_lux: 400}
