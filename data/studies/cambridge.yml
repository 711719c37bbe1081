# University buildings under the thesis's offers and Finnish prices. The other price years are what-ifs.
meters: cambridge
prices: finland-prices
prices_alignment: local_clock
price_year: 2019
