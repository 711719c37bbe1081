# Many parts of the format, with made-up prices. See docs/contracts.md.
format: 1
title: made-up example offers
currency: EUR
vat: 0.24
country: FI
start: 2021-07-01  # dated rates are those of the twelve months from this day
common:
  daily_fee: 0.20
  price: 0.03
  tax_per_kwh: 0.028
  demand:
    - minutes: 60
      peaks: 3
      steps:
        - {up_to_kw: 5, fee: 8}
        - {up_to_kw: 10, fee: 15}
        - {fee: 25}
contracts:
  working_hours:
    monthly_fee: 4.00
    rates:
      - {price: 0.09, weekdays: mon-fri, time: 07:00-21:00, holiday: false}
      - {price: 0.05, otherwise: true}
  capped_spot:
    monthly_fee: 6.00
    spot: {margin: 0.006, averaging: interval, floor: 0, cap: 0.15}
    export: {spot: true, price: -0.003}
  agile:
    spot: {factor: 1.2}
    rates:
      - {price: 0.04, time: 16:00-19:00}
      - {price: 0, otherwise: true}
    price_cap: 0.50
  fixed_with_effect:
    price: 0.065
    consumption_effect: true
  winter_clock:
    clock: Etc/GMT-2  # UTC+2 all year
    daily_fee: 0.10
    rates:
      - {price: 0.04, time: 00:00-07:00}
      - {price: 0.08, otherwise: true}
    export:
      rates:
        - {price: 0.06, time: 16:00-19:00}
        - {price: 0.02, otherwise: true}
  tiered:
    tiers:
      - {up_to: 300, price: 0.06}
      - {price: 0.075}
  peak_demand:
    price: 0.04
    demand:
      - {price_per_kw: 2.50, above_kw: 3, months: nov-mar, time: 07:00-21:00}
    tax_per_kwh: 0.01
    tax: 0.10
  price_rise:
    rates:
      - {price: 0.06, end: 2021-12-31}
      - {price: 0.14, start: 2022-01-01}
