# Four substations and their total, by the quarter-hour. The model was tuned on 287 and 307 before the test.
load: dutch-substations
load_step_minutes: 15
test_start: 2020-12-31
test_end: 2021-01-27
load_refit_days: 7
load_strong_rival: true
