"""What spaces and engines agree on: the protocol, options, algorithms and rules for values."""
