# getaway.yaml
city: {size: 600}
duration: 60
end: chase
players:
  - {bot: outlaw, stars: 1, skill: 0.2, car: true, script: [{time: 0, do: heat, amount: 100}]}
