# Supplier charges from Halas (2020). That they include 24 % VAT is our assumption. Network fees and tax are left out.
format: 1
title: four Finnish offers of 2019
currency: EUR
vat: 0.24  # added to exchange prices, which are quoted without it
contracts:
  fixed:
    monthly_fee: 3.84
    price: 0.0579
  spot:
    monthly_fee: 3.93
    spot: {margin: 0.0024}
  day_night:
    monthly_fee: 3.84
    rates:
      - {price: 0.0649, time: 07:00-22:00}
      - {price: 0.0538, otherwise: true}
  seasonal:
    monthly_fee: 3.84
    rates:
      - {price: 0.0620, months: nov-mar, weekdays: mon-sat, time: 07:00-22:00}
      - {price: 0.0559, otherwise: true}
