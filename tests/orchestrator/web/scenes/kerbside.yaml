# Two human players on a long street. Player 0 stands by a parked car, in a patrol's view.
duration: 600
map:
  roads: [{points: [[-1000, 0], [1000, 0]]}]
  spawns: [[-500, 8]]
posts: [{at: [-40, -6], heading: 0}]
players:
  - {bot: human, at: [0, -5]}
  - {bot: human, at: [-400, 8]}
  - {at: [0, -2], car: true, script: [{time: 0, do: exit}, {time: 0.2, do: teleport, to: [900, 8]}]}
