# You against the police. Start it with `dragnet run play --serve`, and open the address that it prints.

map: city
city: {size: 1200, seed: 1}
duration: 3600             # Ctrl-C ends it sooner, and keeps the run

traffic: {cars: 260, pedestrians: 500, patrols: 8}

# A human is played from a browser's keyboard. Raise the count for more browsers.
players:
  - {bot: human, count: 1}
