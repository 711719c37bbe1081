columns:
  case: Case
  gain: Gain (%)
  lower: Lower (95 %)
  upper: Upper (95 %)
  p_value: p-value
  separation: Separation
  days: Days to learn from
  detectable: Smallest detectable gain (%)
names:
  linear: Linear regression
  small_network: Small network
  large_network: Large network
  whole_portfolio: Against the whole portfolio
  random_groups: Against random groups
