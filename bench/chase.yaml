# The `chase` of the first release, which every later build also takes. So `make bench` gives both builds one load.

map: city
city: {size: 1000, seed: 1}
duration: 90
end: chase                 # stop at the arrest or the escape

traffic: {cars: 60, pedestrians: 60, patrols: 2}

players:
  - {bot: outlaw, stars: 2, skill: 0.5, car: true}

police:
  cool_delay: 25           # so that the second star lasts until its car arrives
