# A chase that starts at once and is soon over, at a tick that depends on the seed.
city: {size: 500}
duration: 30
tick_rate: 10
end: chase
traffic: {cars: 6, pedestrians: 4, patrols: 3}
players:
  - script: [{time: 0, do: heat, amount: 150}]
