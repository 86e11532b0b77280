# One short chase from two stars: the default of `dragnet ab` and `dragnet sweep`, which play it over many seeds.

map: city
city: {size: 1000, seed: 1}
duration: 90
end: chase                 # stop at the arrest or the escape

traffic: {cars: 60, pedestrians: 60, patrols: 2}

# With `wanted`, the outlaw starts with its stars, at rest on any street. Without, it first earns them by crimes.
players:
  - {bot: outlaw, stars: 2, wanted: true, skill: 0.5, car: true}
