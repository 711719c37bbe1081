# The parts that release 0.2.0 added to format 1, with made-up prices.
format: 1
currency: EUR
vat: 0.25
country: FI
start: 2025-01-01
common:
  daily_fee: 0.20
  demand:
    - minutes: 60
      peaks: 3
      steps:
        - {up_to_kw: 5, fee: 8}
        - {up_to_kw: 6.5, fee: 15}
        - {fee: 25}
contracts:
  by_the_day:
    daily_fee: 0.50
    price: 0.10
  two_peaks:
    price: 0.10
    demand:
      - {price_per_kw: 2, above_kw: 3, minutes: 120, peaks: 2}
  agile:
    spot: {factor: 2}
    price_cap: 0.50
  with_effect:
    price: 0.10
    consumption_effect: true
  winter_clock:
    clock: Etc/GMT-2
    rates:
      - {price: 0.30, time: 17:00-18:00}
      - {price: 0.10, otherwise: true}
    export:
      rates:
        - {price: 0.06, time: 16:00-19:00}
        - {price: 0.02, otherwise: true}
  next_year:
    rates:
      - {price: 0.10, end: 2024-12-31}
      - {price: 0.20, start: 2025-01-01}
