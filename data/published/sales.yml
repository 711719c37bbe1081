# Figures and claims as the sales paper states them. Nothing here is a result of ours.
citation: "Lathief, M. F., Soesanti, I. and Permanasari, A. E. (2019). Combination of Fuzzy C-Means, Xie-Beni Index, and Backpropagation Neural Network for Better Forecasting Result. ICCETIM 2019, 72-77. doi:10.5220/0009858200720077."

sales_scores:  # Table 4: total deviation over 147 forecasts, and the paper's mean of cluster means
  no_clusters: {total: 7.2854, mean_of_clusters: 0.1699}
  two_clusters: {total: 8.4898, mean_of_clusters: 0.1706}
  fcm_bp: {total: 6.7359, mean_of_clusters: 0.0603}

claims:
  sales_three_clusters: {source: sales paper, claim: Xie-Beni picks three clusters for the shop's 49 products, published: c = 3}
  sales_indices_agree: {source: sales paper, claim: Partition coefficient and entropy agree with Xie-Beni, published: all pick c = 3}
  sales_clustering_helps: {source: sales paper, claim: Validated clusters forecast better than no clusters, published: mean of clusters 0.0603 against 0.1699; pooled 0.0458 against 0.0496}
  sales_beats_two: {source: sales paper, claim: Validated clusters forecast better than two clusters, published: mean of clusters 0.0603 against 0.1706; pooled 0.0458 against 0.0578}
