# Against the Greek operator's own day-ahead forecast, in a year that had no say in the model.
# The temperatures end before it, so the forecasts have no weather.
load: greece-entsoe
test_start: 2020-01-01
test_end: 2020-12-31
load_strong_rival: true
