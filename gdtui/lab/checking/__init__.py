"""A learner's log: read, held against a lab's descent, and summed up."""
