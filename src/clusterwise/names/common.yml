# The names that readers see. CSV files keep the code names.
names:
  by_segment: Forecasting by segment
  linear: Linear regression
  small_network: Small network
  large_network: Large network
  whole_portfolio: The portfolio whole
  random_groups: Random groups
  greece: Greece
  europe: 35 countries
  london: London
  london-thesis: London, Finnish offers
  cambridge: Cambridge
  swiss: Switzerland
  hospital: Hospital
  carparts: Car parts
  orange-juice: Orange juice

# Headings, with their units.
columns:
  case: Case
  total: Total
  week: Week
  gain: Gain (%)
  lower: Lower (95 %)
  upper: Upper (95 %)
  p_value: p-value
  separation: Separation
  days: Days to learn from
  detectable: Smallest detectable gain (%)
  control_mape: MAPE without clusters (%)
  segments_error: Error by segment (%)
  control_error: Control's error (%)
