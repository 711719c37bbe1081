# 519 London homes under four illustrative offers, with their ACORN groups to check the segments against.
meters: london
meters_labels: london-acorn
contracts: london-offers
current_contract: flat
