# The two tiered feed-in rules that Australian retailers publish: AGL's counts each day alone, and Origin's averages
# its daily limit over the billing period, here a month. The other prices are round illustrative figures with GST.
format: 1
title: three illustrative Australian offers
currency: AUD
vat: 0.1
contracts:
  flat:
    daily_fee: 1.00
    price: 0.33
    export:
      tiers:
        - {price: 0.06, up_to: 10, per: day}
        - {price: 0.015}
  solar boost:
    daily_fee: 1.10
    price: 0.35
    export:
      tiers:
        - {price: 0.12, up_to: 8, per: average_day}
        - {price: 0.04}
  time of use:
    daily_fee: 1.10
    rates:
      - {price: 0.56, time: 15:00-21:00}
      - {price: 0.29, time: [07:00-15:00, 21:00-22:00]}
      - {price: 0.19, time: 22:00-07:00}
    export: {price: 0.05}
