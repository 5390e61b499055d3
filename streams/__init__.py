"""The service and the command line. Nothing in this package is public Python API."""
