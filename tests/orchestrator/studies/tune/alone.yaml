# One star, and no police: the chase lasts as long as it takes to lose them.
map: {roads: [{points: [[0, 0], [600, 0]]}]}
duration: 8
tick_rate: 10
end: chase
traffic: {cars: 0, pedestrians: 0, patrols: 0}
players:
  - script: [{time: 0, do: heat, amount: 150}]
police.units_one: 0
police.response_time: 0
police.lose_one: 1
