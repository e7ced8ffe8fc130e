"""The pad on which flips are keyed in. The store holds the flips; Python answers its requests."""
