# Made-up offers with the parts that release 0.3.0 added. The format is still 1.
format: 1
currency: EUR
vat: 0
exchange_rate: 1
contracts:
  netted: {price: 0.2, netting: month, minimum_bill: 0.5}
  event:
    rates:
      - {price: 0.7, dates: [2024-01-15], time: ["06:00-09:00", "17:00-22:00"]}
      - {price: 0.15, otherwise: true}
    export: {price: 0.1}
  tiered:
    tiers:
      - {up_to: 6, per: day, price: 0.1}
      - {price: 0.3}
    export: {price: 0.5, limit: energy}
