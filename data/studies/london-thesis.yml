# The thesis's own rule and offers on the London homes, as if they were in Finland in 2019.
# The map has the thesis's 500 epochs of online training. The refits that test it have fewer, or they would take far longer.
meters: london
meters_training: online
meters_refit_epochs: 20
prices: finland-prices
prices_alignment: local_clock
price_year: 2019
spot_averaging: day
