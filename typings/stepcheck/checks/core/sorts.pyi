from checks.core.sorts import Sort as Sort
