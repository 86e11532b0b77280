# For the soak test: each client is wanted on joining, among bots that keep the police busy.
map: city
city: {size: 500, seed: 1}
traffic: {cars: 8, pedestrians: 8, patrols: 2}
players:
  - {bot: outlaw, stars: 2, car: true}
  - {bot: human, script: [{time: 0, do: heat, amount: 100}]}
