# Figures and claims as the sales paper states them. Nothing here is a result of ours.
citation: "Lathief, M. F., Soesanti, I. and Permanasari, A. E. (2019). Combination of Fuzzy C-Means, Xie-Beni Index, and Backpropagation Neural Network for Better Forecasting Result. ICCETIM 2019, 72-77. doi:10.5220/0009858200720077."

sales_scores:  # Table 4: total deviation over 147 forecasts, and the paper's mean of cluster means
  no_clusters: {total: 7.2854, mean_of_clusters: 0.1699}
  two_clusters: {total: 8.4898, mean_of_clusters: 0.1706}
  fcm_bp: {total: 6.7359, mean_of_clusters: 0.0603}

sales_benchmarks:  # the best that others have published for the last 12 months of a catalogue data set
  hospital: {mase: 0.705, source: "GIFT-Eval, hospital/M/short"}

claims:
  sales_three_clusters:
    claim: Xie-Beni picks three clusters for the shop's 49 products
    published: c = 3
    source: Lathief et al. (2019), section 4, Table 2
    quote: c = 3 is the most optimal c
  sales_indices_agree:
    claim: Partition coefficient and entropy agree with Xie-Beni
    published: all pick c = 3
    source: Lathief et al. (2019), section 4, Table 3
    quote: The VPC and VPE results are same with VXB result
  sales_clustering_helps:
    claim: Validated clusters forecast better than no clusters
    published: mean of clusters 0.0603 against 0.1699; pooled 0.0458 against 0.0496
    source: Lathief et al. (2019), section 5
    quote: better than original data which is not grouped into any cluster
  sales_as_published:
    claim: Validated clusters forecast 49 products better than no clusters, when fitted on all 25 months
    published: pooled 0.0458 against 0.0496
    source: Lathief et al. (2019), section 4, Table 4
    quote: data with 3 cluster have a better accuracy than original data
  sales_beats_two:
    claim: Validated clusters forecast better than two clusters
    published: mean of clusters 0.0603 against 0.1706; pooled 0.0458 against 0.0578
    source: Lathief et al. (2019), section 4, Table 4
    quote: a better accuracy than original data and data with 2 cluster
