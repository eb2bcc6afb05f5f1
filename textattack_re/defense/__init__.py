"""The cluster defence: building clusters, the encoder, and what certificates enumerate."""
