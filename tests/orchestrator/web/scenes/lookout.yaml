# One parked officer, who faces east, and a wanted player for each way of being seen or not.
duration: 20
map:
  roads: [{points: [[-300, 0], [300, 0]]}]
  buildings:
    - [[-100, 100], [-80, 100], [-80, 120], [-100, 120]]
    - [[20, 20], [40, 20], [40, 40], [20, 40]]
  spawns: [[-250, 8]]
police: {units_one: 0, units_two: 0, recruit_patrols: false, resist_time: 20}
posts: [{at: [0, 0], heading: 0}]
players:
  - {at: [50, 0], script: [{time: 1, do: heat, amount: 200}]}    # in plain view
  - {at: [-50, 0], script: [{time: 1, do: heat, amount: 200}]}   # behind the officer
  - {at: [200, 0], script: [{time: 1, do: heat, amount: 200}, {time: 2, do: teleport, to: [200, 30]}]}
  - {at: [48, 48], script: [{time: 1, do: heat, amount: 200}]}   # behind the second building
