# Four outlaws loose in a busy city: the default of `dragnet run`.
# Every key is optional. Units are metres, seconds and m/s.

map: city                  # the generated city, an OpenStreetMap file (relative to this file), or a drawn map
city: {size: 1500, seed: 1}
driving_side: right        # or left
seed: 1                    # one seed always gives the same run
duration: 180
end: duration              # or `chase`: as soon as the first chase is over
tick_rate: 30

traffic: {cars: 300, pedestrians: 600, patrols: 6}

# An outlaw commits crimes until it has its stars, gets away as well as its skill (0 to 1) allows,
# and starts again. The other bots are idle, citizen, rampage and human.
players:
  - {bot: outlaw, count: 4, stars: 3, skill: 0.5}

# Settings go under their service: police, sim or npc. `dragnet settings` lists them.
police: {sight_reach: 80}

# Conditions on the summary's metrics. The run exits 1 if one fails.
# expect: ["arrests >= 1"]
