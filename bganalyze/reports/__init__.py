"""Tables of many matches, as pandas DataFrames."""
