names:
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
  same_days: Ours, on the same days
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
# The designs of a user's own clusterer.
endings:
  _per_cluster: ", one network per cluster"
  _label: " label as an input"

# Headings, with their units.
columns:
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
