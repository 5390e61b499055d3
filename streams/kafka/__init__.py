"""Kafka as the service needs it: clients, topics, delivery, the lexicon's log and the Faust adapter."""
