# A study with the parameters that release 0.2.0 added. The format is still 1.
load: sample-load
load_as_published: true
load_models:
  forest: {class: sklearn.ensemble.ExtraTreesRegressor, params: {n_estimators: 20}}
load_clusterers:
  mixture: {class: sklearn.mixture.GaussianMixture}
meters: home.csv
meters_exports: Fed in
current_contract: fixed
prices_alignment: local_clock
sales: shop.csv
sales_period: week
sales_drivers: [price, promotion]
sales_groups: store
