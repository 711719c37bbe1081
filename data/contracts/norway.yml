# The common parts are the network tariff that BKK invoiced a home in Bergen from February to June 2026, with VAT.
# The fees below 2 kW and above 10 kW are not in those invoices: add those steps from your own price list.
# The two offers are made up.
format: 1
title: two made-up Norwegian offers, with a real network tariff
currency: NOK
vat: 0.25
country: NO
common:
  rates:
    - {price: 0.35963, weekdays: mon-fri, time: 06:00-22:00, holiday: false}
    - {price: 0.13125, otherwise: true}
  tax_per_kwh: 0.10163
  demand:
    - minutes: 60
      peaks: 3
      steps:
        - {up_to_kw: 5, fee: 250}
        - {fee: 415}
contracts:
  fixed:
    monthly_fee: 39
    price: 0.95
  spot:
    monthly_fee: 49
    spot: {margin: 0.049}
