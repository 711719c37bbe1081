# One Sydney home with 1.04 kWp of panels, under three illustrative offers. The costs are illustrative too.
meters: solar-home
contracts: australia-offers
current_contract: flat
what_ifs:
  a battery: {battery: {kwh: 8, kw: 5}, cost: 7000}
  more panels: {solar: {kwp: 4, kwp_now: 1.04}, cost: 3500}
  more panels and a battery: {solar: {kwp: 4, kwp_now: 1.04}, battery: {kwh: 8, kw: 5}, cost: 10500}
  a car: {car: {kwh_per_day: 8, kw: 7, at_home: 18:00-07:00}}
