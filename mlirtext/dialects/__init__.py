"""The op table: what is known of each op."""
