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
    - price: 0.073547
      months: jul-mar
      weekdays: mon-fri
      time: 07:30-21:00
    - price: 0.038258
      months: may-dec
      time: 00:30-06:30
    - price: 0.05142
      otherwise: true
