# The load paper's setting: train on 2013-2016, test on 2017, four clusters.
load: greece
test_start: 2017-01-01
load_clusters: 4
load_as_published: true
load_convergence: true
load_strong_rival: true
