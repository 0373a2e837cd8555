"""Remote search engines. They only fetch documents into an index, where the learner runs."""
