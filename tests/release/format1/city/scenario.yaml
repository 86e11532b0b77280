# What run.db was made from.
city: {size: 400, seed: 1}
duration: 20
tick_rate: 10
traffic: {cars: 3, pedestrians: 3, patrols: 1}
players: [{bot: rampage, car: true}]
