names:
  no_clusters: No clusters
  no_drivers: No drivers
  two_clusters: Two clusters
  fcm_bp: FCM and backpropagation
  naive: Naive
  seasonal_naive: Seasonal naive
  yearly_mean: Mean of the last year
  last_years: Earlier years
  geometric_mean: Geometric mean
  textbook: Textbook rule
  low_sales: Lowest sales
  middle_sales: Middle
  high_sales: Highest sales
  bakery: Bakery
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
  sales_a_day: Sales (a day)
  sales_a_week: Sales (a week)
  seasonal_shape: Seasonal shape (no unit)
  fuzzifier: Fuzzifier m
  mase: MASE
  rmsse: RMSSE
  wape: WAPE (%)
  times: Times seen
  order_up_to: Order-up-to level
  left_over: Left over
  sales_mase: MASE of the sales forecast
  sales_clustering_gain: Gain from seasonal clusters (%)
  sales_paper_clustering_gain: Gain from the sales paper's clusters (%)
  sales_service_achieved: Service level achieved
  effect: Effect (%)
  p10: Products' 10th percentile (%)
  p90: Products' 90th percentile (%)
