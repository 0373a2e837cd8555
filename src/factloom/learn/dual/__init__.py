"""PRDualRank (Fang and Chang, WSDM 2011): the methods dual-ext, dual-sch and dual-combine."""
