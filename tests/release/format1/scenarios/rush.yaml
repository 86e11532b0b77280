# Many players at three stars in heavy traffic: the default of `dragnet load`, whose levels replace the
# counts below.

map: city
city: {size: 3000, seed: 1}
duration: 60

traffic: {cars: 1000, pedestrians: 1000, patrols: 10}

# A rampage bot keeps three stars up and keeps moving, so that its four units stay out.
players:
  - {bot: rampage, count: 25, car: true}
