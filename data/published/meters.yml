# Figures and claims as the thesis states them. Nothing here is a result of ours.
citation: "Halas, J. (2020). Clustering electricity consumption data to identify optimal electricity contracts. Master's thesis, LUT University."

map_errors: {all: 2.05, sample: 0.003, daily: 0.005}  # the thesis's Table 4

claims:
  segments_accuracy:
    claim: A segment's contract is the cheapest for 93 % of the UCI clients (our reading of its accuracy)
    published: 93 %
    source: Halas (2020), abstract, page 2
    quote: A solid model performance of 93 % accuracy
  segments_save_money:
    claim: Segments bring customers an economic benefit (tested against one contract for all, on held-out customers)
    published: no figure
    source: Halas (2020), abstract, page 2
    quote: could be applied to create economic benefits for the electricity consumers
