# The names that readers see. CSV files keep the code names.
names:
  # Load
  kmeans: K-Means
  fcm: FCM
  plain_mlp: No clusters (control)
  kmeans_per_cluster: K-Means, one network per cluster
  fcm_per_cluster: FCM, one network per cluster
  kmeans_label: K-Means label as an input
  fcm_label: FCM label as an input
  persistence: Persistence
  actual: Actual
  as_published: As published
  centred_inputs: Centred inputs and target
  two_layers: Two hidden layers
  falling_rate: Falling learning rate, larger batches
  recommended: Recommended
  same_refits: Ours, held to the same refits
  last_week: Same hour last week
  hourly_ridge: Ridge for each hour
  gradient_boosting: Gradient boosting
  paper_best: The paper's best model
  operator: The operator's forecast
  mstl: MSTL
  chronos: Chronos-2
  networks: Networks
  networks_memberships: Networks with FCM memberships
  networks_gated: Networks gated by FCM
  process_frozen: Gaussian process, frozen
  process_daily: Gaussian process, updated daily
  blend: Process and networks blended
  all_systems: All systems
  tuning_half: Tuning half
  held_out: Held out
  # Meters and contracts
  day_night: day and night
  som_kmeans: Map, then K-Means
  ward: Ward's method
  gaussian_mixture: Gaussian mixture
  load_factor_bands: Load-factor bands
  full_year: Whole period
  eight_weeks: Eight weeks
  two_weeks: Two weeks
  random: Random pick
  one_for_all: One for all, by per cent
  lowest_bill_for_all: One for all, by money
  most_often_for_all: One for all, by count
  random_segments: Random segments
  shape_segments: Shape segments
  cost_segments: Cost segments
  own_bills: Own bills
  projected: Projected bills
  as_given: As in the contracts file
  without_vat: Without VAT
  # Sales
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
  # When clustering helps, and shared ones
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

# The designs of a user's own clusterer.
endings:
  _per_cluster: ", one network per cluster"
  _label: " label as an input"

# These hold in one column only, since a user's contract may be called "daily".
representation:
  all: All readings
  sample: A random 5 % of readings
  daily: Daily means
  week: The typical week

# Headings, with their units.
columns:
  # Load
  first_day: First day
  last_day: Last day
  no_temperature: No temperature
  mean_load: Mean load
  local_hour: Local hour
  local_time: Local time
  load_d7: D-7
  load_d1: D-1
  load_h1: H-1
  clusters: Clusters
  scale: Scale w
  sse: SSE
  objective: Objective
  squared_distance: Squared distances (scaled)
  index_value: Index (no unit)
  silhouette: Silhouette
  davies_bouldin: Davies-Bouldin
  calinski_harabasz: Calinski-Harabasz
  xie_beni: Xie-Beni
  partition_coefficient: Partition coefficient
  partition_entropy: Partition entropy
  mape: MAPE (%)
  validation_mape: Validation MAPE (%)
  our_mape: Our MAPE (%)
  rival_mape: Rival's MAPE (%)
  mape_change: Change in MAPE (points)
  r2: R²
  seconds: Time (s)
  published_mape: Published MAPE (%)
  published_r2: Published R²
  published_seconds: Published time (s)
  p_value_holm: p-value (Holm)
  issue_time: Issue time
  coverage_50: Coverage of 50 %
  coverage_80: Coverage of 80 %
  coverage_90: Coverage of 90 %
  pinball: Pinball loss
  lower_50: Lower (50 %)
  upper_50: Upper (50 %)
  lower_80: Lower (80 %)
  upper_80: Upper (80 %)
  lower_90: Lower (90 %)
  upper_90: Upper (90 %)
  our_model: Our model
  mean_rank: Mean rank
  wins: Systems won
  # Meters and contracts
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
  regret_in: Regret in
  # Sales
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
  # When clustering helps, and shared ones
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
