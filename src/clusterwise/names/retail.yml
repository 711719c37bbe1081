names:
  designed: the designed offer
  designed_option: the designed offer beside flat
  evening_peak: a peak rate, 16:00 to 19:00
  flat_by_segment: a flat price by segment
  flat_by_random: a flat price by random group
  designed_by_segment: an offer by segment
  designed_by_random: an offer by random group
  new_flat: a flat price at cost
  new_designed: the designed offer
  own_cheapest: each takes the cheapest
  own_choice: the designed offer as an option
  recruit_segment: By segment
  recruit_size: By size
  recruit_response: By earlier response
  recruit_random: At random
  london-design: London, designed offer
  london-dynamic: London, dynamic prices

# Headings, with their units.
columns:
  cross_subsidy: Cross-subsidy
  share_of_flat: Share of the flat price's
  revenue_change_pct: Change in revenue (%)
  change_pct: Change (%)
  planted_pct: Planted (%)
  holds_truth: Share that hold the truth
  cut_watts: Cut (W)
  chance_watts: Found by chance (W)
