"""What the learners are measured against: co-occurrence counts, Snowball, BREDS, and Q&S."""
