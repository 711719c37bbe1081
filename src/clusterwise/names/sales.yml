names:
  no_clusters: No clusters
  no_drivers: No drivers
  two_clusters: Two clusters
  fcm_bp: FCM and backpropagation
  naive: Naive
  seasonal_naive: Seasonal naive
  yearly_mean: Mean of the last year
  zeros: Zeros
  croston: Croston
  theta: Theta
  ets: ETS
  airline: Airline ARIMA
  pooled_networks: Pooled networks
  pooled_smoothing: Pooled smoothing
  pooled_drift: Pooled drift
  total: All products
  regular: Regular
  new: New
  stopped: Stopped
  mostly_zero: Mostly zero
  lead: Lead
  kind_of_product: Kind of product
  totals: Totals
# Headings, with their units.
columns:
  deviation: Pooled deviation
  mean_of_clusters: Mean of clusters
  published_deviation: Published, pooled
  published_mean_of_clusters: Published mean of clusters
  mean_monthly_sales: Mean sales (a month)
  sales_a_month: Sales (a month)
  sales_a_week: Sales (a week)
  seasonal_shape: Seasonal shape (no unit)
  fuzzifier: Fuzzifier m
  mase: MASE
  rmsse: RMSSE
  effect: Effect (%)
  p10: Products' 10th percentile (%)
  p90: Products' 90th percentile (%)
