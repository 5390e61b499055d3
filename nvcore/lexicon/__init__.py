"""What has been learned: a state machine over a log of records."""
