# Illustrative offers in the style of British ones. They are not any supplier's price list.
format: 1
title: four invented offers in the British style
currency: GBP
vat: 0.05  # no offer here follows the exchange, so this changes nothing
contracts:
  flat:
    daily_fee: 0.53
    price: 0.26
  night:
    daily_fee: 0.53
    rates:
      - {price: 0.14, time: 00:30-07:30}
      - {price: 0.295, otherwise: true}
  peak:
    daily_fee: 0.53
    rates:
      - {price: 0.40, time: 16:00-19:00}
      - {price: 0.228, otherwise: true}
  weekend:
    daily_fee: 0.53
    rates:
      - {price: 0.19, weekdays: sat-sun}
      - {price: 0.288, otherwise: true}
