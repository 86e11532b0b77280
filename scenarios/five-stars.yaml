# A game with rules of its own: a ladder of five stars, with roadblocks, helicopters and a profile for them.

map: city
city: {size: 1400, seed: 1}
duration: 180
end: chase

traffic: {cars: 100, pedestrians: 80, patrols: 3}

police:
  ladder:                  # a row a star; what a row leaves out is off, or as in the row before
    - {heat: 50, lose: 30, fine: 100, units: 1, crew: 1, profile: tail}
    - {heat: 180, lose: 37.5, fine: 200, units: 2, crew: 1, profile: ram}
    - {heat: 550, lose: 45, fine: 400, units: 4, crew: 2, profile: shoot, pursuit_tune: true, strips: true}
    - {heat: 1200, lose: 60, fine: 800, units: 5, pursuit_tune: true, strips: true, roadblocks: 1}
    - {heat: 2400, lose: 75, fine: 1600, units: 6, profile: swat, pursuit_tune: true, strips: true,
       roadblocks: 2, helicopters: 1}

npc:
  profiles:
    swat: {like: shoot, get_out_reach: 25, shoot_reach: 35}

players:
  - {bot: outlaw, stars: 5, wanted: true, skill: 0.9, car: true, speed: 15}
