# A player earns a star and stands by the road. A car is sent from round the corner, and its officer arrests them.
map:
  roads:
    - {points: [[-60, 0], [100, 0], [100, 300]]}
  buildings: [[[-60, 12], [88, 12], [88, 300], [-60, 300]]]
  spawns: [[-50, 6]]
players:
  - {at: [0, -4], script: [{time: 1, do: heat, amount: 60}]}
duration: 60
end: chase
expect: ["arrests == 1"]
