# A small scene with something of everything.
map:
  roads:
    - {points: [[-300, 0], [0, 0], [300, 0]], limit: 15}
    - {points: [[0, -200], [0, 0], [0, 200], [300, 0]], oneway: false, lanes: 2, layer: 0}
  buildings: [[[20, 10], [60, 10], [60, 40], [20, 40]], {outline: [[-80, 20], [-20, 20], [-20, 80], [-80, 80]], holes: [[[-60, 40], [-40, 40], [-40, 60]]]}]
  garages: [{at: [200, -14], radius: 8}]
  spawns: [[-250, 8]]
driving_side: left
seed: 3
duration: 2
tick_rate: 10
traffic: {cars: 3, pedestrians: 2, patrols: 1}
posts: [{at: [-120, -6], heading: 0}]
players:
  - {bot: outlaw, stars: 3, skill: 0.9}
  - at: [-100, 2]
    heading: 0
    car: true
    speed: 10
    script:
      - {time: 0, do: heat, amount: 900}
      - {time: 0, do: go, to: [[150, 2], [200, -14]], speed: 20}
      - {time: 1, do: teleport, to: [0, 100]}
      - {time: 1.5, do: exit}
police: {sight_reach: 70}
expect: ["crimes >= 1"]
