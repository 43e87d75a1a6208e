# Gazebo Harmonic with software rendering, for computers that have no `gz`.
channels: [conda-forge]
dependencies:
  - libgz-sim8=8.10.0
  - gz-tools2=2.0.3
  - mesa-llvmpipe=26.2.3
  - pkg-config=0.29.2
  # With an older one, Gazebo's physics system does not load.
  - sqlite>=3.45
