# A road that goes down by two ramps, and comes up again.
map:
  roads:
    - {points: [[-300, 0], [0, 0]]}
    - {points: [[0, 0], [300, 0]], layer: -1}
    - {points: [[300, 0], [600, 0]], layer: -2}
    - {points: [[600, 0], [900, 0]]}
  spawns: [[-290, 8]]
