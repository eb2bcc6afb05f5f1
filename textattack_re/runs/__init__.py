"""Jobs over whole data sets: attacking, certifying, augmenting and training."""
