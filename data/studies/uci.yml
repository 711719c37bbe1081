# The thesis's own run. Its published figures are not reproduced yet: see docs/data.md.
meters: uci
meters_start: 2014-01-01
meters_end: 2014-12-31
meters_training: online
meters_refit_epochs: 20
prices: finland-prices
prices_alignment: local_clock
price_year: 2019
spot_averaging: day
