# Player 1 drives over player 0, who is wanted and goes down with no officer near.
duration: 25
map:
  roads: [{points: [[-600, 0], [600, 0]]}]
  spawns: [[-500, 8]]
police: {units_one: 0, units_two: 0}
players:
  - {at: [100, -2], script: [{time: 1, do: heat, amount: 60}]}
  - {at: [0, -2], car: true, script: [{time: 0, do: go, to: [[300, -2]], speed: 25}]}
