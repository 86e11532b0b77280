# Two wanted drivers stop in garages: player 0 under an officer's eyes, and player 1 far from any.
duration: 25
map:
  roads: [{points: [[-600, 0], [600, 0]]}]
  garages: [{at: [40, -2], radius: 8}, {at: [400, -2], radius: 8}]
  spawns: [[-500, 8]]
police: {units_one: 0, recruit_patrols: false, resist_time: 20}
posts: [{at: [40, -40], heading: 90}]
players:
  - {at: [0, -2], car: true, script: [{time: 0, do: heat, amount: 60}, {time: 1, do: go, to: [[40, -2]], speed: 10}]}
  - {at: [360, -2], car: true, script: [{time: 0, do: heat, amount: 60}, {time: 1, do: go, to: [[400, -2]], speed: 10}]}
