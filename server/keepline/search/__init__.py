"""Terms, keyword and vector candidates, ranking and the gate."""
