format: 1
title: the designed offers
currency: EUR
vat: 0.24
contracts:
  flat:
    monthly_fee: 3.84
    price: 0.0579
  fixed:
    monthly_fee: 3.84
    price: 0.0579
  designed:
    monthly_fee: 3.84
    rates:
    - price: 0.0
      months: apr-aug
      time: 20:00-07:00
    - price: 0.579
      months: jan-feb
      time: 18:30-21:00
    - price: 0.047485
      otherwise: true
