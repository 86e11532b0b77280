# What `make check-rules` plays: an outlaw for each count of stars, and a bystander.
city: {size: 1200}
duration: 90
traffic: {cars: 120, pedestrians: 120, patrols: 6}
players:
  - {bot: outlaw, stars: 1}
  - {bot: outlaw, stars: 2}
  - {bot: outlaw, stars: 3}
  - {bot: citizen}
