columns:
  what_if: What-if
  total_with_rule: Total with the simple rule
  total_with_foresight: Total with foresight
  yearly_saving: Saving a year
  payback_years: Payback (years)
