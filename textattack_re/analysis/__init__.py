"""What finished runs show: metrics, statistics, surveys and the report."""
