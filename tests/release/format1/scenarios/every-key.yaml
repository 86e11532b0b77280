# Every key, bot and step that the manual of 0.1.0 shows, but for `city`, which chase.yaml has.
map:
  roads:
    - {points: [[-700, 0], [0, 0], [700, 0]], limit: 15, lanes: 2, rank: avenue}
    - {points: [[0, -400], [0, 0], [0, 400]], oneway: false, lanes: 1, layer: 0}
  buildings:
    - [[20, 14], [60, 14], [60, 40], [20, 40]]
    - {outline: [[-80, 14], [-20, 14], [-20, 70], [-80, 70]], holes: [[[-60, 30], [-40, 30], [-40, 50], [-60, 50]]]}
  garages: [{at: [300, 20], radius: 8}]
  spawns: [[-500, 12]]
  parks: [[[20, -14], [60, -14], [60, -40], [20, -40]]]
  openstreetmap: false
driving_side: right
seed: 3
duration: 24
end: duration
tick_rate: 30
traffic: {cars: 2, pedestrians: 2, patrols: 0}
posts: [{at: [-150, -9], heading: 0}]
players:
  - at: [-200, -2]
    heading: 0
    car: true
    speed: 12
    script:
      - {time: 0, do: go, to: [[-60, -2]], speed: 12}
      - {time: 1, do: heat, amount: 600}
      - {time: 9, do: stop}
      - {time: 12, do: exit}
  - at: [500, 40]
    bot: idle
    join: 1
    script:
      - {time: 2, do: punch}
      - {time: 3, do: shoot}
      - {time: 4, do: teleport, to: [520, 40]}
      - {time: 5, do: enter}
      - {time: 6, do: leave}
  - {bot: citizen, count: 2, join: 23}
  - {bot: outlaw, stars: 1, skill: 0.8, join: 23}
  - {bot: rampage, join: 23}
  - {bot: human, join: 23}
police: {sight_reach: 60, crimes: {punch: 10}}
sim.top_speed: 35
npc: {profiles: {ram: {daring: 0.7}}}
settings: {police.cool_delay: 25}
expect: ["chases >= 1"]
