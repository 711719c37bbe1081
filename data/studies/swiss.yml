# Seven weeks of Swiss homes, with surveyed heating types to check the segments against.
meters: swiss
meters_labels: swiss-heating
prices: finland-prices
prices_alignment: local_clock
price_year: 2019
