"""Fuzzy c-means, self-organising maps, validity indices and customer segments."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "inductive": ["with_predict"],
        "profiles": ["describe", "relative_profiles", "represent", "typical_week"],
        "segments": ["MapSegments", "Segmentation"],
        "validity": ["best_count", "cluster_scores", "elbow", "validity_by_count"],
    },
)
