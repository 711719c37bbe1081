columns:
  case: Case
  gain: Gain (%)
  lower: Lower (95 %)
  upper: Upper (95 %)
  p_value: p-value
