# Filled by the catalogue sources.
