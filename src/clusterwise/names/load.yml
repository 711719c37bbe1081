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
  last_week: Same time last week
  hourly_ridge: Ridge for each hour
  gradient_boosting: Gradient boosting
  paper_best: The paper's best model
  operator: The operator's forecast
  mstl: MSTL
  chronos: Chronos-2
  chronos_no_holidays: Chronos-2 without holidays
  ours_no_holidays: Ours without holidays
  networks: Networks
  networks_memberships: Networks with FCM memberships
  networks_gated: Networks gated by FCM
  process_frozen: Gaussian process, frozen
  process_daily: Gaussian process, updated daily
  blend: Process and networks blended
  all_systems: All systems
  tuning_half: Tuning half
  held_out: Held out
  europe-AL: Albania
  europe-AT: Austria
  europe-BA: Bosnia and Herzegovina
  europe-BE: Belgium
  europe-BG: Bulgaria
  europe-CH: Switzerland
  europe-CZ: Czechia
  europe-DE: Germany
  europe-DK: Denmark
  europe-EE: Estonia
  europe-ES: Spain
  europe-FI: Finland
  europe-FR: France
  europe-GB: Great Britain
  europe-GR: Greece
  europe-HR: Croatia
  europe-HU: Hungary
  europe-IE: Ireland
  europe-IS: Iceland
  europe-IT: Italy
  europe-LT: Lithuania
  europe-LU: Luxembourg
  europe-LV: Latvia
  europe-ME: Montenegro
  europe-MK: North Macedonia
  europe-NL: Netherlands
  europe-NO: Norway
  europe-PL: Poland
  europe-PT: Portugal
  europe-RO: Romania
  europe-RS: Serbia
  europe-SE: Sweden
  europe-SI: Slovenia
  europe-SK: Slovakia
  europe-TR: Türkiye
  get_model_input_pid_287: Substation 287
  get_model_input_pid_307: Substation 307
  get_model_input_pid_435: Substation 435
  get_model_input_pid_438: Substation 438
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
  mae: MAE
  validation_mae: Validation MAE
  our_mae: Our MAE
  rival_mae: Rival's MAE
  mae_change: Change in MAE
  lead_day: Day ahead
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
