"""What soldermask and coil share: the native core and plumbing that knows neither product."""
