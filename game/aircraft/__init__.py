"""Aircraft configuration, and the flight models that compute forces from airflow."""
