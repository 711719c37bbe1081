# Figures and claims as the thesis states them. Nothing here is a result of ours.
citation: "Halas, J. (2020). Clustering electricity consumption data to identify optimal electricity contracts. Master's thesis, LUT University."

map_errors: {all: 2.05, sample: 0.003, daily: 0.005}  # the thesis's Table 4

claims:
  map_sample_best: {source: thesis, claim: A random 5 % of the readings gives the lowest quantisation error, published: 0.003 against 0.005 and 2.05}
  segments_accuracy: {source: thesis, claim: A segment's contract is the cheapest for 93 % of the UCI clients, published: 93 %}
  segments_beat_random: {source: thesis, claim: Advice by segment beats a random pick, published: 93 % against chance}
  segments_save_money: {source: thesis, claim: "Segments bring customers an economic benefit (tested against one contract for all, on held-out customers)", published: no figure}
