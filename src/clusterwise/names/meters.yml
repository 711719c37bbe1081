names:
  day_night: day and night
  som_kmeans: Map, then K-Means
  ward: Ward's method
  gaussian_mixture: Gaussian mixture
  load_factor_bands: Load-factor bands
  full_year: Whole period
  eight_weeks: Eight weeks
  two_weeks: Two weeks
  past_only: Two weeks, past only
  random: Random pick
  one_for_all: One for all
  lowest_bill_for_all: One for all, by money
  most_often_for_all: One for all, by count
  random_segments: Random segments
  shape_segments: Shape segments
  cost_segments: Cost segments
  own_bills: Own bills
  projected: Projected bills
  as_given: As in the contracts file
  without_vat: Without VAT
# These hold in one column only, since a user's contract may be called "daily".
representation:
  all: All readings
  sample: A random 5 % of readings
  daily: Daily means
  week: The typical week

# Headings, with their units.
columns:
  kwh: Energy (kWh)
  kwh_estimated: Estimated (kWh)
  filled_kwh: Filled (kWh)
  peak_kw: Peak (kW)
  zero_share: Share of zeros
  lowest_coverage: Lowest coverage (share)
  error_per_dimension: Error per dimension
  mean_extra_cost: Mean cost above the cheapest
  cheapest_for: Cheapest for (customers)
  win_share: Share of years cheapest
  break_even_price: Break-even price (per kWh)
  accuracy_by_segment: Accuracy by segment
  accuracy_for_all: Accuracy, one for all
  regret_pct: Regret (%)
  regret: Regret (money)
  regret_pct_lower: Lower bound (%)
  regret_pct_upper: Upper bound (%)
  empty_share: Share of units empty
