"""Sex/Magic, by Adam Dray: card mechanics and bookkeeping only."""
