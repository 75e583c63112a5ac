"""Keeps a pytest that is run in forewarn's own checkout out of the fixture projects."""

collect_ignore_glob = ["*"]
