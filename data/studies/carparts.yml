# Mostly-zero demand. At the usual fuzzifier of 2, notebook 09's centres collapse onto each other.
sales: carparts
sales_fuzzifier: 1.3
