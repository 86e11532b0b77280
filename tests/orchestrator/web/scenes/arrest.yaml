# Player 0 stands by a patrol with one star until the arrest, and starts again far away.
duration: 25
map:
  roads: [{points: [[-600, 0], [600, 0]]}]
  spawns: [[-500, 8]]
posts: [{at: [0, -2], heading: 0}]
players:
  - {at: [15, -6], script: [{time: 1, do: heat, amount: 60}]}
