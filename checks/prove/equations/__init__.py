"""What follows from a differential equation or a recurrence that holds everywhere."""
