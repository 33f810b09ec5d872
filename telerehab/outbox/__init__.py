"""Jobs owed to workers. The database owns the work; a message only wakes a worker."""
