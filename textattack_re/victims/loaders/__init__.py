"""One file for each kind of model. All are imported to find a loader, so each imports its library only when it runs."""
