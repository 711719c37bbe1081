# A study with the parameters that release 0.3.0 added. The format is still 1.
load: feeders.csv
load_step_minutes: 15
load_days: 7
load_weather: [irradiance, wind]
meters: home.csv
meters_format: {generation: Solar}
what_ifs:
  roof: {solar: {kwp: 4, profile: sun.csv}, battery: {kwh: 10, kw: 5, efficiency: 0.9}, cost: 9000}
  car: {car: {kwh_per_day: 8, kw: 7, at_home: 18:00-07:00}}
design_cost: spot
design_peak_cost: 60
design_windows: 3
price_signal: bands.csv
control_meters: others.csv
sales: till.csv
sales_format: {count: true, blanks: zero}
sales_period: day
sales_events: {fair: [2024-06-01]}
sales_cover: 3
sales_service_level: 0.95
sales_stock: stock.csv
sales_models:
  ridge: {class: sklearn.linear_model.Ridge}
latex_prefix: shop
sweep:
  sales_models.ridge.alpha: [1, 10]
