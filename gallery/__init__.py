"""Small programs that are each slow for a known reason, and what jbind says of them."""
