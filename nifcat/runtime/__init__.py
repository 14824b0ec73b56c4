"""What every stage stands on: output, progress, processes, digests and addresses."""
