# 487 London homes that volunteered for dynamic prices in 2013, with the flat-tariff homes as their control.
meters: london-dynamic
meters_labels: london-acorn
control_meters: london
price_signal: london-bands
band_prices: {High: 0.672, Normal: 0.1176, Low: 0.0399}  # GBP, as other public projects give them
# The offer on which the measured response is tried, as in london-design, with 60 EUR a kW and VAT for the peak.
prices: finland-prices
prices_alignment: local_clock
price_year: 2019
current_contract: fixed
design_cost: spot
design_peak_cost: 74.4
