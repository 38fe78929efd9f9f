# --doctest-modules would import the programs, whose top levels read missing data files.
collect_ignore = ["programs"]
