# Figures and claims as the load paper states them. Nothing here is a result of ours.
citation: "Arvanitidis, A. I., Bargiotas, D., Daskalopulu, A., Kontogiannis, D., Panapakidis, I. P. and Tsoukalas, L. H. (2022). Clustering Informed MLP Models for Fast and Accurate Short-Term Load Forecasting. Energies 15(4), 1295. doi:10.3390/en15041295."

load_scores:  # Tables 1-4
  kmeans_per_cluster: {mape: 1.69, r2: 0.98643, seconds: 1690}
  fcm_per_cluster: {mape: 1.71, r2: 0.98632, seconds: 1354}
  kmeans_label: {mape: 1.77, r2: 0.98583, seconds: 1224}
  fcm_label: {mape: 1.70, r2: 0.98678, seconds: 808}
  plain_mlp: {mape: 1.80}  # from the authors' earlier paper, on the same data
load_clusters:  # Tables 1 and 2: hours, MAPE and R² of the paper's clusters 0 to 3
  kmeans_per_cluster: [[2052, 1.66, 0.95132], [2330, 1.76, 0.89331], [2955, 1.67, 0.88591], [1423, 1.65, 0.88591]]
  fcm_per_cluster: [[1423, 1.74, 0.87951], [2128, 1.66, 0.95198], [2308, 1.75, 0.89383], [2901, 1.70, 0.88200]]
load_literature:  # Table 5, as the paper reports other work
  SOM, K-Means, MLP (Hernandez et al.): 3.18
  K-Means, autoencoders, ANN (Farfar et al.): 1.85
  sparsified K-Means, ANN (Ahn et al.): 2.06
  K-Means, SVM (Dong et al.): 2.92
  K-Means, MLP (Dong et al.): 3.12
  K-Means, CNN (Dong et al.): 3.06
  K-Means, FCM, MLP (Bian et al.): 2.15

claims:
  load_accuracy:
    source: Arvanitidis et al. (2022), Section 5 and Tables 1 to 3
    quote: as reflected by MAPE values below 2%
    claim: All four models forecast Greek load of 2017 with a MAPE of at most 1.77 %
    published: 1.69 to 1.77 %
  load_four_clusters:
    source: Arvanitidis et al. (2022), Section 2
    quote: using MAPE as a metric, the optimal separation of data into clusters
    claim: Four clusters give the lowest forecast error
    published: K = 4
  load_clustering_helps:
    source: Arvanitidis et al. (2022), Section 4
    quote: clearly improves the accuracy of STLF results
    claim: Clustering makes the forecasts more accurate
    published: 1.69 to 1.77 %, against 1.80 %
  load_label_faster:
    source: Arvanitidis et al. (2022), Section 5 and Table 4
    quote: where the MLP is informed by clustering, converged significantly faster
    claim: A label model is faster than one network per cluster
    published: 808 and 1,224 s against 1,354 and 1,690 s
  load_fcm_label_best:
    source: Arvanitidis et al. (2022), Section 4 and Table 3
    quote: the FCM specifically has the best overall accuracy
    claim: The FCM label model has the highest R² of the four
    published: "0.98678"
