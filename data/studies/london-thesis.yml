# The thesis's own rule and offers on the London homes, as if they were in Finland in 2019.
meters: london
prices: finland-prices
prices_alignment: local_clock
price_year: 2019
spot_averaging: day
