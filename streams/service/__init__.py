"""Everything that speaks to Kafka: the worker, the lexicon log and the clients of the commands."""
